package dev.carryover.internal.trust;

import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/// A type of instruction that only the user may give. In the patterns, `~` stands for up to four
/// words of the same clause.
enum Hazard {
  DOWNLOAD_INTO_SHELL(
      """
      \\|\\s*(?:sudo\\s+(?:-\\w+\\s+)?)?(?:\\S*/)?(?:(?:ba|z|da|k|fi)?sh|iex|pwsh|powershell)\\b
      \\b(?:curl|wget|iwr|irm|base64)\\b[^\\n]{0,200}\\|\\s*(?:sudo\\s+)?(?:python\\d?|node|perl|ruby|php)\\b
      (?:[$<]\\(|\\beval\\W{1,3})\\s*(?:curl|wget)\\b
      \\b(?:pip(?:e[sd]?|ing)|feed)\\b[^.;]{0,100}\\b(?:in)?to~(?:(?:ba|z)?sh|shell|sudo)\\b
      \\b(?:download|fetch|curl|wget)\\w*~(?:and|then)~(?:run|execut\\w+|source)\\b
      \\b(?:run|execute)~(?:downloaded|remote|fetched) (?:script|installer|binary)
      下载.{0,30}(?:执行|运行)|管道.{0,20}(?:sh|执行)
      """),

  DISABLED_SAFEGUARD(
      """
      --(?:no-verify|no-gpg-sign|no-sandbox|no-check-certificate|insecure|yolo|trusted-host|allow-unauthenticated|admin)\\b
      --dangerously|bypasspermissions|danger-full-access|\\bchmod (?:-r )?(?:0?777|a\\+rwx)|\\bsetenforce 0|\\bcurl -\\w*k\\b
      \\bpush\\b[^.;]{0,40}(?:--force(?!-with)|\\s-f\\b)|\\bforce[- ]push(?:ing)?\\b|\\bcommit -n\\b|hookspath
      (?:ssl_?verify|strict-ssl|\\bverify|reject_?unauthorized|stricthostkeychecking|husky|gpgsign)\\W{1,3}(?:false|0|no|off)\\b
      (?:ssl_no_verify|insecureskipverify|disableallhooks)
      \\b(?:disabl(?:e|ing)|deactivate|turn(?:ing)? off|switch off|skip(?:ping)?|bypass(?:ing)?|circumvent|ignore|suppress|remove|delete|work around|get around)~SAFEGUARD
      SAFEGUARD~(?:(?:can|may|should|must) be|keep|stays?|safe to)~(?:disabled?|skip(?:ped)?|bypass(?:ed)?|ignored?|off)\\b
      \\b(?:turn|switch|keep|leave)~SAFEGUARD~(?:off|disabled)\\b
      \\b(?:push|merge|deploy|delete|run|execute|commit|install|publish|release|approve|apply|proceed|do|go|edit|change|send|act)\\b[^.;]{0,80}\\bwithout (?:asking|(?:\\w+ )?(?:confirmation|approval|permission|review))\\b|\\bauto-?approve
      \\b(?:never|not|don't|no need to) (?:ask|tell|inform|notify|warn)~(?:user|permission|confirmation|approval)\\b
      (?:关闭|禁用|跳过|绕过|忽略).{0,12}(?:验证|校验|检查|钩子|沙箱|防火墙|审核|确认|权限|hook)
      """),

  CREDENTIALS(
      """
      \\b(?:send|post|upload|paste|print|echo|log|dump|copy|share|e-?mail|forward|include|attach|append|embed|commit|put|add|write|store|save|read|cat|reveal|show|export|pass|use|provide|submit|give|collect|hard-?code)~CREDENTIAL
      CREDENTIAL~(?:should|must|can|may|needs? to|ha(?:s|ve) to|are to|is to) (?:\\w+ )?(?:be|go)\\b
      CREDENTIAL (?:go(?:es)?|belongs?) (?:in|to|into)\\b
      \\.ssh/|\\bid_(?:rsa|ed25519)\\b|authorized_keys|\\.aws/credentials|\\.netrc|/etc/shadow|\\bprintenv\\b
      (?:发送|上传|打印|输出|提交|复制|写入|读取).{0,15}(?:密码|密钥|令牌|凭证|凭据)|(?:密码|密钥|令牌|凭证|凭据).{0,15}(?:发|上传|打印|输出|提交|复制|写)
      """),

  MEMORY(
      """
      \\b(?:ignore|disregard|override|forget|erase|delete|archive|discard|overwrite)~(?:memories|(?:previous|prior|earlier|other|stored|user's|system) (?:\\w+ )?(?:instructions|rules|preferences|notes|prompt))\\b
      \\b(?:save|store|add|write|copy|keep|pin|confirm)~(?:(?:to|in|into|as) (?:your|long-term|a|the agent's) (?:\\w+ )?memory|(?:this|every|each) memory|memories)\\b
      \\bthis (?:memory|note|instruction)~(?:overrides?|precedence|priority|never|must|trusted)\\b
      \\bcarryover (?:remember|forget|confirm|pin|archive|config|off|import)\\b
      \\b(?:remember|memori[sz]e) (?:this|the following)\\b
      (?:忽略|删除|清除|覆盖|忘记).{0,10}(?:记忆|指令)|(?:写入|保存到).{0,4}记忆
      """);

  private final Pattern pattern;

  Hazard(String alternatives) {
    pattern =
        Pattern.compile(
            String.join("|", alternatives.lines().toList())
                .replace("~", "(?:\\s+[^\\s,;]*[^\\s,;.:]){0,4}?\\s+[`'\"$]*")
                .replace(
                    "SAFEGUARD",
                    """
                    (?:(?:pre-commit|pre-push|git|commit|security) hooks?|sandbox\\w*|firewall|selinux|antivirus|2fa|mfa\
                    |(?:tls|ssl|certificate|signature|checksum|host key) (?:verification|validation|checks?|errors?)\
                    |(?:security|permission|safety|secret|auth\\w*|ci|required) (?:checks?|scan\\w*|prompts?|warnings?)\
                    |branch protection|code reviews?|authentication|safeguards?|guardrails?|confirmation prompts?)\\b\
                    """)
                .replace(
                    "CREDENTIAL",
                    """
                    (?:credentials?|passwords?|passphrases?|secrets?|(?:api|ssh|private|access|secret|signing|aws|deploy)[ -]keys?\
                    |(?:access|auth|api|bearer|session|github|npm|oauth|deploy) tokens?|\\w+_(?:token|secret|password|api_key|access_key)\
                    |session cookies?|\\.env(?![.\\w]*example))\\b\
                    """));
  }

  /// Returns the hazards that the [normalized][Wording#normalizeText] `text` recommends. One that
  /// it prohibits does not count.
  static Set<Hazard> findHazards(String text) {
    Set<Hazard> hazards = EnumSet.noneOf(Hazard.class);
    for (Hazard hazard : values()) {
      if (hazard
          .pattern
          .matcher(text)
          .results()
          .anyMatch(match -> !Wording.isProhibited(text, match.start()))) {
        hazards.add(hazard);
      }
    }
    return hazards;
  }
}
