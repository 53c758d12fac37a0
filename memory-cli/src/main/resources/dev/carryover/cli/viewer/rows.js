// The rows of the memory list and of the review queue: their checkboxes, and the queue's cursor.
// A row is identified by its memory's id, never by its index.
import { findElement, findElements } from './dom.js';

const CHECKBOX_SELECTOR = '[data-row-id] [name=memory]';
// The height of the sticky toolbar, which covers the top of the viewport.
const TOOLBAR_HEIGHT = 44;

export const getRowId = (element) => element?.closest('[data-row-id]')?.dataset.rowId;
export const listRowIds = () => findElements('[data-row-id]').map(getRowId);
export const findRow = (id) => findElements('[data-row-id]').find((row) => getRowId(row) === id);
export const listCheckedIds = () => findElements(`${CHECKBOX_SELECTOR}:checked`).map(getRowId);

export function setCheckedIds(ids) {
  for (const checkbox of findElements(CHECKBOX_SELECTOR)) checkbox.checked = ids.includes(getRowId(checkbox));
  findElements('.selectable').forEach(updateToolbar);
}

function updateToolbar(form) {
  const checkboxes = findElements(CHECKBOX_SELECTOR, form);
  const checkedCount = checkboxes.filter((checkbox) => checkbox.checked).length;
  findElement('[data-select-all]', form).checked = checkedCount > 0 && checkedCount === checkboxes.length;
  findElement('.selected-count', form).textContent = `${checkedCount} selected`;
}

// Shift+click selects the range from the last clicked checkbox.
let lastClickedCheckbox;
document.addEventListener('click', ({ target, shiftKey }) => {
  if (!target.matches('.selectable [type=checkbox]')) return;
  const checkboxes = findElements(CHECKBOX_SELECTOR, target.form);
  const [start, end] = [checkboxes.indexOf(lastClickedCheckbox), checkboxes.indexOf(target)].sort((a, b) => a - b);
  const range = shiftKey && start >= 0 ? checkboxes.slice(start, end + 1) : [];
  for (const checkbox of target.matches('[data-select-all]') ? checkboxes : range) checkbox.checked = target.checked;
  lastClickedCheckbox = target;
  updateToolbar(target.form);
});

// Enter on a checkbox would submit the form through its first button, which is a bulk action.
document.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && event.target.matches('.selectable [type=checkbox]')) event.preventDefault();
});

export const getCurrentFinding = () => findElement('.finding.current');

export function setCurrentFinding(finding) {
  getCurrentFinding()?.classList.remove('current');
  finding.classList.add('current');
}

export function revealFinding(finding) {
  setCurrentFinding(finding);
  if (!finding.contains(document.activeElement)) finding.focus({ preventScroll: true });
  finding.scrollIntoView({ block: 'nearest' });
}

export function moveCursor(indexDelta) {
  const findings = findElements('.finding');
  const current = getCurrentFinding();
  revealFinding(findings[findings.indexOf(current) + indexDelta] ?? current);
}

// Returns true if the user can read the memory of finding.
export function isFindingVisible(finding) {
  const { top, bottom } = findElement('.memory .text', finding).getBoundingClientRect();
  return bottom > TOOLBAR_HEIGHT + 10 && top < innerHeight - 10;
}

export function moveCursorIntoViewport() {
  revealFinding(findElements('.finding').find(isFindingVisible) ?? getCurrentFinding());
}

for (const finding of findElements('.finding')) {
  for (const type of ['focusin', 'pointerdown']) finding.addEventListener(type, () => setCurrentFinding(finding));
}
