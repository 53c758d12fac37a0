// Element lookup, and the error message that all scripts share.

export const DISCONNECTED_MESSAGE = 'The viewer has stopped. Run `carryover ui` again.';

export const findElement = (selector, root = document) => root.querySelector(selector);
export const findElements = (selector, root = document) => [...root.querySelectorAll(selector)];

// Shows message in a toast, or hides the toast if message is empty.
export function showError(message) {
  findElement('.toast.error p').textContent = message;
  findElement('.toast.error').hidden = !message;
}
