// The server renders every page. This script handles shortcuts and clicks, and restores the position.
import { findElement, findElements } from './dom.js';
import { isBusy, replacePage } from './forms.js';
import { restorePosition } from './position.js';
import { getCurrentFinding, isFindingVisible, moveCursor, moveCursorIntoViewport } from './rows.js';

const CURSOR_KEYS = { j: 1, k: -1 };

document.addEventListener('click', (event) => {
  const control = event.target.closest('button, .button:any-link');
  if (!control) return;
  // The second click of a double click can arrive on the next page, on another memory's button.
  if (isBusy() || (event.detail > 1 && !control.closest('.pager'))) {
    event.preventDefault();
  } else if (control.matches('[data-cancel]')) {
    event.preventDefault();
    replacePage(control.href);
  } else if (control.matches('[data-back]')) {
    history.back();
  } else if (control.matches('[data-dismiss]')) {
    control.closest('.toast').hidden = true;
  }
});

// Returns the control with the shortcut key: one of the current finding, or one outside all findings.
function findShortcutControl(key) {
  return findElements('[data-key]')
    .find((control) => control.dataset.key === key && !control.closest('.finding:not(.current), [hidden]'));
}

document.addEventListener('keydown', (event) => {
  const { key, target } = event;
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (hasModifier && key === 'Enter') target.closest('form.edit')?.requestSubmit();
  if (isBusy() || hasModifier || target.matches('input:not([type=checkbox]), textarea, select')) return;
  const finding = getCurrentFinding();
  const indexDelta = finding && CURSOR_KEYS[key];
  const control = findShortcutControl(key);
  if (!indexDelta && (!control || event.repeat)) return;
  event.preventDefault();
  if ((indexDelta || finding?.contains(control)) && !isFindingVisible(finding)) moveCursorIntoViewport();
  else if (indexDelta) moveCursor(indexDelta);
  else if (control.matches('[type=search]')) control.focus();
  else control.click();
});

// A page from the back/forward cache shows outdated memories.
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());

const selectedTurn = findElement('.transcript .selected');
if (selectedTurn) {
  findElement('details', selectedTurn)?.setAttribute('open', '');
  (findElement('.text:not(.excerpt) mark', selectedTurn) ?? selectedTurn).scrollIntoView({ block: 'center' });
}
restorePosition();
