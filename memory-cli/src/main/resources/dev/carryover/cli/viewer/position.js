// Saves the scroll offset, the checked rows, the cursor and the focus of each URL, and restores them
// when the user returns to it. No stored text is saved.
import { findElement, findElements } from './dom.js';
import {
  findRow, getCurrentFinding, getRowId, listCheckedIds, listRowIds, revealFinding, setCheckedIds, setCurrentFinding,
} from './rows.js';

// Returns url without the action's result and without empty parameters, in a fixed order.
function normalizeUrl(url) {
  const { pathname, searchParams } = new URL(url, location);
  const fields = new URLSearchParams([...searchParams].filter(([name, value]) => value && name !== 'result'));
  fields.sort();
  return `${pathname}?${fields}`;
}

// Returns a name that identifies control within its row, or else within the page.
function getControlName(control) {
  const href = control.getAttribute('href');
  return control.dataset.control ?? control.dataset.key ?? (href && normalizeUrl(href))
    ?? control.getAttribute('formaction') ?? control.name;
}

function savePosition() {
  const focused = document.activeElement.closest('main *');
  const position = {
    scrollOffset: scrollY,
    rowIds: listRowIds(),
    checkedIds: listCheckedIds(),
    cursorId: getRowId(getCurrentFinding()),
    focusedRowId: getRowId(focused),
    focusedControl: focused && getControlName(focused),
  };
  sessionStorage.setItem(normalizeUrl(location), JSON.stringify(position));
}

// Returns the row with id. If it was removed, returns the next of rowIds that remains, or the last.
function findNearestRow(id, rowIds) {
  const index = rowIds.indexOf(id);
  if (index < 0) return undefined;
  return [...rowIds.slice(index), ...rowIds.slice(0, index).reverse()].map(findRow).find(Boolean);
}

function restoreFocus({ rowIds, focusedRowId, focusedControl }) {
  const root = focusedRowId ? findRow(focusedRowId) : findElement('main');
  const control = root && focusedControl && findElements('a, button, input, select', root)
    .find((element) => getRowId(element) === focusedRowId && getControlName(element) === focusedControl);
  // A button of another row never inherits the focus, since Enter would change that row.
  (control || findNearestRow(focusedRowId, rowIds))?.focus({ preventScroll: true });
}

function restoreCursor(position) {
  const result = findElement('.toast.result');
  const finding = findRow(result?.dataset.memoryId)
    ?? findNearestRow(position?.cursorId, position?.rowIds ?? []) ?? findElement('.finding');
  if (result || getRowId(finding) !== position?.cursorId) revealFinding(finding);
  else setCurrentFinding(finding);
}

export function restorePosition() {
  history.scrollRestoration = 'manual';
  // A reload must not repeat the result of the action.
  history.replaceState(null, '', normalizeUrl(location));
  if (findElement('form.edit')) return;
  const position = JSON.parse(sessionStorage.getItem(normalizeUrl(location)));
  if (position) {
    setCheckedIds(position.checkedIds);
    restoreFocus(position);
    scrollTo(0, position.scrollOffset);
  }
  if (findElement('.finding')) restoreCursor(position);
  addEventListener('pagehide', savePosition);
}

// A link of the menu opens its page at the start.
findElement('nav')?.addEventListener('click', ({ target }) => {
  const link = target.closest('a');
  if (link) sessionStorage.removeItem(normalizeUrl(link.href));
});
