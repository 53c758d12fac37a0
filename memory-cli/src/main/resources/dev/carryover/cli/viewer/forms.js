// Submits actions, and refreshes search results while the user types.
import { DISCONNECTED_MESSAGE, findElement, showError } from './dom.js';
import { listCheckedIds, setCheckedIds } from './rows.js';

const SEARCH_DEBOUNCE_MS = 90;

// True from an action until the next page has loaded. Input in that time refers to an outdated page.
let busy = false;
export const isBusy = () => busy;

// The next page replaces the current history entry, so Back never repeats an action.
export function replacePage(url) {
  busy = true;
  location.replace(url);
}

async function submitAction(form, submitter) {
  const action = submitter?.getAttribute('formaction') ?? form.getAttribute('action');
  const body = new URLSearchParams(new FormData(form, submitter));
  const response = await fetch(action, { method: 'POST', body });
  const isJson = response.headers.get('Content-Type').startsWith('application/json');
  const { message, nextUrl } = isJson ? await response.json() : { message: await response.text() };
  if (!response.ok && form.matches('.edit')) {
    // The page stays, so that the user's input is preserved.
    const notice = findElement('.notice', form);
    notice.textContent = nextUrl ? `${message} Copy your changes, and reload to edit that version.` : message;
    notice.hidden = false;
  } else if (nextUrl) {
    if (response.ok && submitter?.closest('.bulk')) setCheckedIds([]);
    replacePage(nextUrl);
    return;
  } else {
    showError(message);
  }
  busy = false;
}

document.addEventListener('submit', (event) => {
  const { target: form, submitter } = event;
  if ((submitter?.formMethod || form.method) !== 'post') return;
  event.preventDefault();
  if (busy) return;
  busy = true;
  submitAction(form, submitter).catch(() => {
    busy = false;
    showError(DISCONNECTED_MESSAGE);
  });
});

// Live search: fetches the current page with the new query, and replaces #results.
const searchForm = findElement('form[data-live-search]');
let debounceTimer;
let abortController;

async function refreshResults() {
  abortController?.abort();
  abortController = new AbortController();
  const fields = [...new FormData(searchForm)].filter(([, value]) => value !== '');
  const url = `${searchForm.getAttribute('action')}?${new URLSearchParams(fields)}`;
  try {
    const response = await fetch(url, { signal: abortController.signal });
    const page = new DOMParser().parseFromString(await response.text(), 'text/html');
    const results = findElement('#results', page) ?? findElement('main', page) ?? page.body;
    const checkedIds = listCheckedIds();
    findElement('#results').replaceChildren(...results.childNodes);
    setCheckedIds(checkedIds);
    history.replaceState(null, '', url);
    findElement('.toast.result [name=returnUrl]')?.setAttribute('value', url);
    showError('');
  } catch (error) {
    if (error.name !== 'AbortError') showError(DISCONNECTED_MESSAGE);
  }
}

for (const type of ['input', 'change', 'compositionend', 'submit']) {
  searchForm?.addEventListener(type, (event) => {
    if (type === 'submit') event.preventDefault();
    // A text field also fires "change" on blur. A refresh would then replace the clicked element.
    if (event.isComposing || (type === 'change' && event.target.type === 'search')) return;
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(refreshResults, SEARCH_DEBOUNCE_MS);
  });
}
