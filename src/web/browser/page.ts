// Every page works without this. It only spares a reload and a few clicks.

/** The chat's server holds each look until there is news. This spares any other, and one that fails. */
const BETWEEN_LOOKS_MS = 700;

/** While an answer is on its way, takes the live parts of the page from a fresh copy of it. */
async function followAnswer(): Promise<void> {
  if (!document.querySelector('[data-busy]')) return;
  const pause = new Promise((resolve) => setTimeout(resolve, BETWEEN_LOOKS_MS));
  const response = await fetch(location.href, { headers: { prefer: 'wait' } }).catch(() => undefined);
  if (response?.redirected) return location.assign(response.url);
  const fresh = new DOMParser().parseFromString(response?.ok ? await response.text() : '', 'text/html');
  for (const part of document.querySelectorAll('[data-live]')) {
    const next = fresh.getElementById(part.id);
    if (next && update(part, next) && part.id === 'transcript') scrollToEnd();
  }
  return pause.then(followAnswer);
}

/** Leaves what has not changed in place, so that a screen reader reads only what is new, and no typing is lost. */
function update(part: Element, next: Element): boolean {
  const [before, after] = [[...part.children], [...next.children]];
  const added = after.filter((child, index) => before[index]?.textContent !== child.textContent);
  for (const [index, child] of after.entries()) {
    if (!before[index]) part.append(child);
    else if (added.includes(child)) before[index].replaceWith(child);
  }
  for (const stale of before.slice(after.length)) stale.remove();
  part.toggleAttribute('data-busy', next.hasAttribute('data-busy'));
  return added.length > 0;
}

function scrollToEnd(): void {
  if (document.querySelector('.said')) scrollTo({ top: document.body.scrollHeight });
}

for (const box of document.querySelectorAll<HTMLTextAreaElement>('[data-enter-sends]')) {
  box.addEventListener('keydown', (event) => {
    // On a touch screen Enter is the only way to a new line, and in Japanese or Chinese it picks a word.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || matchMedia('(pointer: coarse)').matches) return;
    event.preventDefault();
    box.form?.requestSubmit();
  });
}

for (const button of document.querySelectorAll<HTMLButtonElement>('[data-tick-all]')) {
  button.hidden = false;
  button.addEventListener('click', () => {
    const boxes = [...document.querySelectorAll<HTMLInputElement>('input[type=checkbox]')];
    const checked = !boxes.every((box) => box.checked);
    for (const box of boxes) box.checked = checked;
  });
}

document.querySelector('#sections [aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
scrollToEnd();
await followAnswer();
