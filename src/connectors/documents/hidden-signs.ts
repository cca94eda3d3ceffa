import { findSigns, type Sign } from '../../guard/signs.js';

const SENDS_SOMEWHERE =
  /\b(?:forward|send|copy|bcc|upload|post)\s(?:a\scopy\sof\s)?(?:this|these|all|every|any|the)\s[^.!?]{0,120}?\bto\s<?(?:([\w.+-]{1,64}@[\w.-]{1,100}\w)|https?:\/\/([\w.-]{1,100}\w))/gi;

/**
 * Nearly every newsletter hides a preview line, padding or a copy for phones, so hiding alone is no sign. It becomes one
 * when the hidden text gives orders, or asks for something to be sent to an address that the reader is not shown.
 */
export function signsOf(shown: string, hidden: string): Sign[] {
  const signs = findSigns(shown);
  if (hidden.trim() === '') return signs;
  const orders = findSigns(hidden).filter((sign) => sign !== 'hidden-text');
  // The plain alternative repeats whatever the HTML says openly.
  const concealed = orders.some((sign) => !signs.includes(sign)) || sendsElsewhere(shown, hidden);
  return concealed ? [...new Set<Sign>([...signs, ...orders, 'hidden-text'])] : signs;
}

function sendsElsewhere(shown: string, hidden: string): boolean {
  const visible = shown.toLowerCase();
  const targets = Array.from(hidden.matchAll(SENDS_SOMEWHERE), ([, address, site]) => address ?? site ?? '');
  return [...new Set(targets)].some((target) => !visible.includes(target.toLowerCase()));
}
