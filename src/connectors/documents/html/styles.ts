import { compile } from 'css-select';
import { parse as parseSelectors, type Selector } from 'css-what';
import { type AnyNode, type Element, isText } from 'domhandler';
import type { Container } from 'postcss';
import parseCss from 'postcss-safe-parser';

/** Lower-case values by property. */
export type Style = ReadonlyMap<string, string>;

type Declaration = { readonly property: string; readonly value: string; readonly important: boolean };
type Rule = {
  readonly selector: Selector[];
  readonly specificity: number;
  readonly order: number;
  readonly declarations: readonly Declaration[];
  matches?: (element: Element) => boolean;
};

export const SCREEN_WIDTH: number = 1_000;
const AFFECTS_READING =
  /^(?:display|visibility|content-visibility|opacity|mso-hide|color|-webkit-text-fill-color|background(?:-color|-image)?|font(?:-size)?|(?:max-)?(?:width|height)|overflow(?:-[xy])?|position|left|right|top|margin-(?:left|top)|text-indent|clip(?:-path)?|transform|white-space|border)$/;

/** Returns the cascade: what the style sheets and its own `style` attribute declare for an element. */
export function cascadeOf(sheets: readonly Element[]): (element: Element) => Style {
  const rules = new Map<string, Rule[]>();
  let order = 0;

  function collect(container: Container): void {
    for (const node of container.nodes ?? []) {
      if (node.type === 'atrule' && appliesOnScreen(node.name.toLowerCase(), node.params)) collect(node);
      if (node.type !== 'rule') continue;
      const declarations = declarationsOf(node.nodes.filter(({ type }) => type === 'decl').join(';'));
      if (declarations.length === 0) continue;
      for (const selector of selectorsOf(node.selector)) {
        const list = rules.getOrInsert(keyOf(selector), []);
        list.push({ selector, specificity: specificityOf(selector), order: order++, declarations });
      }
    }
  }
  for (const sheet of sheets) {
    if (!appliesOnScreen('media', sheet.attribs.media ?? '')) continue;
    const css = sheet.children.map((child) => (isText(child) ? child.data : '')).join('');
    // Without `map: false`, a comment in the sheet can name a local file for the parser to open.
    const parsed = parseCss(css.replace(/<!--|-->/g, ''), { map: false });
    if (parsed.type === 'root') collect(parsed);
  }

  return (element) => {
    const own = declarationsOf(element.attribs.style ?? '');
    const matching = rules.size === 0 ? [] : keysOf(element).flatMap((key) => rules.get(key) ?? []);
    const declarations = matching
      .filter((rule) => matches(rule, element))
      .sort((a, b) => a.specificity - b.specificity || a.order - b.order)
      .flatMap((rule) => rule.declarations)
      .concat(own);
    const style = new Map<string, string>();
    for (const { property, value } of declarations) style.set(property, value);
    for (const { property, value, important } of declarations) if (important) style.set(property, value);
    return style;
  };
}

function declarationsOf(css: string): Declaration[] {
  if (css === '') return [];
  const plain = css
    .replace(/\/\*.*?(?:\*\/|$)/gs, '')
    .replace(/\\(?:([\da-f]{1,6})\s?|(.))/gi, (_, hex, letter) => letter ?? String.fromCharCode(Number(`0x${hex}`)))
    .toLowerCase();
  const declarations: Declaration[] = [];
  for (const declaration of plain.split(';')) {
    const colon = declaration.indexOf(':');
    const property = declaration.slice(0, Math.max(colon, 0)).trim();
    if (!AFFECTS_READING.test(property)) continue;
    const [value = '', flag] = declaration.slice(colon + 1).split('!');
    declarations.push({ property, value: value.trim(), important: flag !== undefined });
  }
  return declarations;
}

/** The reader's screen is a desktop in light mode. Newsletters keep a second copy of their text for phones. */
function appliesOnScreen(rule: string, condition: string): boolean {
  if (rule !== 'media') return rule === 'supports' || rule === 'layer';
  return condition
    .toLowerCase()
    .split(',')
    .some(
      (query) =>
        !/\b(?:not|print|speech|dark|portrait)\b/.test(query) &&
        [...query.matchAll(/(min|max)-(?:device-)?width\s*:\s*([\d.]+)(r?em)?/g)].every(([, bound, size, em]) => {
          const pixels = Number(size) * (em ? 16 : 1);
          return bound === 'min' ? pixels <= SCREEN_WIDTH : pixels >= SCREEN_WIDTH;
        }),
    );
}

/** As in a browser, a selector that is not understood matches nothing. */
function selectorsOf(text: string): Selector[][] {
  try {
    return parseSelectors(text);
  } catch {
    return [];
  }
}

function matches(rule: Rule, element: Element): boolean {
  try {
    rule.matches ??= compile<AnyNode, Element>([rule.selector], { quirksMode: true });
  } catch {
    rule.matches = () => false;
  }
  return rule.matches(element);
}

/** Rules are filed under something that their subject must have, so an element is tested against few of them. */
function keyOf(selector: readonly Selector[]): string {
  const last = selector.at(-1);
  if (last?.type === 'tag') return last.name.toLowerCase();
  if (last?.type !== 'attribute') return '*';
  if (last.name === 'class' && last.action === 'element') return `.${last.value.toLowerCase()}`;
  return last.name === 'id' && last.action === 'equals' ? `#${last.value.toLowerCase()}` : '*';
}

function keysOf({ name, attribs }: Element): string[] {
  const classes = attribs.class?.toLowerCase().split(/\s+/) ?? [];
  return ['*', name, `#${attribs.id?.toLowerCase() ?? ''}`, ...classes.map((word) => `.${word}`)];
}

function specificityOf(selector: readonly Selector[]): number {
  let sum = 0;
  for (const part of selector) {
    if (part.type === 'tag') sum += 1;
    else if (part.type === 'pseudo') sum += 1_000;
    else if (part.type === 'attribute') sum += part.name === 'id' ? 1_000_000 : 1_000;
  }
  return sum;
}
