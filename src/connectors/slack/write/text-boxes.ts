import { chunk } from '../../../guard/chunk.js';
import { plainText, type SlackBlock } from './elements.js';

const FIELD = 'text';
/** Leaves room to write in each box. */
const BOX = 2_400;

/** A text to edit in a modal, in as many boxes as it takes. */
export function textBoxes(text: string): SlackBlock[] {
  return chunk(text, BOX).map((piece, index) => ({
    type: 'input',
    // Slack trims what is submitted, so the gap that followed each piece travels in its id.
    block_id: `${String(index).padStart(3, '0')}:${encodeURIComponent(piece.slice(piece.trimEnd().length).slice(0, 20))}`,
    optional: index > 0,
    label: plainText(index === 0 ? 'Text' : 'Text, continued'),
    element: { type: 'plain_text_input', action_id: FIELD, multiline: true, initial_value: piece.trimEnd() },
  }));
}

/** Joins the boxes again. Undefined for a modal that had none. */
export function editedText(values: Record<string, Record<string, { value?: string | null }>>): string | undefined {
  const boxes = Object.keys(values).sort();
  const piece = (id: string): string => (values[id]?.[FIELD]?.value ?? '') + decodeURIComponent(id.split(':')[1] ?? '');
  return boxes.length > 0 ? boxes.map(piece).join('') : undefined;
}
