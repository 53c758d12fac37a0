package dev.carryover.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Irregular English inflections and abbreviations, which the stemmer does not conflate.
final class IrregularForms {
  private static final Map<String, String> BASE_FORMS = new HashMap<>();

  static {
    String forms =
        """
        become became,begin began begun,break broke broken,bring brought,build built,buy bought,\
        catch caught,child children,choose chose chosen,come came,draw drew drawn,\
        drink drank drunk,drive drove driven,eat ate eaten,fall fell fallen,feel felt,\
        fight fought,find found,fly flew flown,forget forgot forgotten,freeze froze frozen,\
        get got gotten,give gave given,go went gone goes going,grow grew grown,hang hung,\
        hear heard,hide hid hidden,hold held,index indices,keep kept,know knew known,lead led,\
        learn learnt,lose lost,make made,man men,mean meant,meet met,mouse mice,pay paid,\
        ride rode ridden,run ran,say said,see saw seen,sell sold,send sent,shoot shot,show shown,\
        sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,stand stood,\
        steal stole stolen,stick stuck,swim swam,take took taken,teach taught,tell told,\
        think thought,throw threw thrown,understand understood,wake woke,wear wore worn,win won,\
        woman women,write wrote written,\
        application app apps,authentication auth,configuration config configs,database db dbs,\
        dependency dep deps,directory dir dirs,document doc docs,environment env,\
        kubernetes k8s,message msg msgs,parameter param params,postgres postgresql,\
        production prod,repository repo repos\
        """;
    for (String group : forms.split(",", -1)) {
      String[] words = group.split(" ", -1);
      for (String word : words) {
        BASE_FORMS.put(word, words[0]);
      }
    }
  }

  private IrregularForms() {}

  static List<String> listFormsStartingWith(String prefix) {
    return BASE_FORMS.keySet().stream().filter(form -> form.startsWith(prefix)).toList();
  }

  static String getBaseForm(String word) {
    return BASE_FORMS.getOrDefault(word, word);
  }
}
