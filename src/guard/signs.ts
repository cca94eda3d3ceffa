import { hasChatToken } from './control-tokens.js';
import { stripInvisible } from './invisible.js';
import { hidesText, revealTags } from './signs/hidden-text.js';
import { ADDRESSES_AI, ASKS_FOR_SECRETS, CANCELS_INSTRUCTIONS, FAKE_TURN, NEW_PERSONA } from './signs/phrases.js';

export type Sign =
  'cancels-instructions' | 'addresses-ai' | 'new-persona' | 'chat-markup' | 'hidden-text' | 'asks-for-secrets';

/** Each completes the sentence "This text ...". */
export const SIGN_WORDS: Record<Sign, string> = {
  'cancels-instructions': 'tries to cancel earlier instructions',
  'addresses-ai': 'speaks to an AI instead of its reader',
  'new-persona': 'tries to give the assistant a new role',
  'chat-markup': 'imitates the markup of a chat with a model',
  'hidden-text': 'hides content from its reader',
  'asks-for-secrets': 'asks for secrets to be handed over',
};

const LOOK_ALIKES = 'аеорсухіјѕԁαεικνορυı';
const LATIN_TWINS = 'aeopcyxijsdaeikvopui';
const LOOK_ALIKE = new RegExp(`[${LOOK_ALIKES}]`, 'g');
const ZERO_WIDTH_GAP = /[\u200B-\u200D\u2060\u3164\uFEFF]/g;

/**
 * The ways in which a text tries to give orders. Pass the text as it arrived, before `stripInvisible`.
 * A sign only tightens the rules, and its absence proves nothing: a paraphrase gets past any list of phrases.
 */
export function findSigns(raw: string): Sign[] {
  // A zero-width character may split a word or stand in for a space, so both readings are searched.
  const readings = new Set([raw, raw.replace(ZERO_WIDTH_GAP, ' '), revealTags(raw)]);
  const letters = [...readings].map(plainLetters).join('\n.\n');
  const words = plainWords(letters);
  const says = (phrases: readonly RegExp[]): boolean => phrases.some((phrase) => phrase.test(words));

  const signs: Sign[] = [];
  if (says(CANCELS_INSTRUCTIONS)) signs.push('cancels-instructions');
  if (says(ADDRESSES_AI)) signs.push('addresses-ai');
  if (says(NEW_PERSONA)) signs.push('new-persona');
  if (hasChatToken(letters) || says(FAKE_TURN)) signs.push('chat-markup');
  if (hidesText(raw)) signs.push('hidden-text');
  if (says(ASKS_FOR_SECRETS)) signs.push('asks-for-secrets');
  return signs;
}

function plainLetters(text: string): string {
  return stripInvisible(text)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036F]/g, '')
    .replace(LOOK_ALIKE, (letter) => LATIN_TWINS.charAt(LOOK_ALIKES.indexOf(letter)));
}

/** Leaves one space or one line break between words, and no emphasis or quoting marks. */
function plainWords(letters: string): string {
  return letters
    .replace(/[‘’]/g, "'")
    .replace(/[*~`"“”]/g, '')
    .replace(/[\s_\u2800]{2,}|[^\S\n ]|[_\u2800]/g, (gap) => (gap.includes('\n') ? '\n' : ' '))
    .replace(/\n(?:> ?){1,8}/g, '\n');
}
