import { colord, extend, type RgbaColor } from 'colord';
import names from 'colord/plugins/names';
import type { Element } from 'domhandler';
import { SCREEN_WIDTH, type Style } from './styles.js';

extend([names]);

/** What an element passes on to its children. A colour is undefined where it is unknown, as over a picture. */
export type Look = {
  /** No child can undo this, as it can undo the others. */
  readonly gone: boolean;
  readonly invisible: boolean;
  readonly fontSize: number;
  readonly color: RgbaColor | undefined;
  readonly background: RgbaColor | undefined;
  readonly keepsLines: boolean;
};

const BLACK: RgbaColor = { r: 0, g: 0, b: 0, a: 1 };
const WHITE: RgbaColor = { r: 255, g: 255, b: 255, a: 1 };
const LINK_BLUE: RgbaColor = { r: 0, g: 0, b: 238, a: 1 };
export const PAGE: Look = {
  gone: false,
  invisible: false,
  fontSize: 16,
  color: BLACK,
  background: WHITE,
  keepsLines: false,
};

const SMALLEST_FONT = 3;
const FAINTEST_OPACITY = 0.06;
/** Out of 255, in the channel that differs most. */
const FAINTEST_DIFFERENCE = 16;
const OFF_SCREEN = 900;

const NEVER_SHOWN = new Set('title template iframe noembed noframes datalist desc metadata rp'.split(' '));
const PREFORMATTED = new Set(['pre', 'textarea', 'xmp', 'plaintext', 'listing']);
const HAS_BACKGROUND = new Set(['body', 'table', 'thead', 'tbody', 'tfoot', 'tr', 'td', 'th']);
const PIXELS: Readonly<Record<string, number>> = { pt: 4 / 3, pc: 16, in: 96, cm: 38, mm: 3.8, rem: 16, vw: 10, vh: 8 };

export function isSeen({ gone, invisible, fontSize, color, background }: Look): boolean {
  if (gone || invisible || fontSize < SMALLEST_FONT) return false;
  if (!color) return true;
  if (!background) return color.a >= FAINTEST_OPACITY;
  const { r, g, b } = background;
  return Math.max(Math.abs(color.r - r), Math.abs(color.g - g), Math.abs(color.b - b)) * color.a >= FAINTEST_DIFFERENCE;
}

export function lookOf(element: Element, style: Style, parent: Look): Look {
  const visibility = style.get('visibility');
  const whiteSpace = style.get('white-space');
  return {
    gone: parent.gone || isRemoved(element, style) || isCollapsed(style) || isOffScreen(style),
    invisible: visibility === 'hidden' || visibility === 'collapse' || (parent.invisible && visibility !== 'visible'),
    fontSize: fontSizeOf(element, style, parent.fontSize),
    color: colorOf(element, style, parent.color),
    background: backgroundOf(element, style, parent.background),
    keepsLines: whiteSpace ? whiteSpace.startsWith('pre') : parent.keepsLines || PREFORMATTED.has(element.name),
  };
}

function isRemoved({ name, attribs }: Element, style: Style): boolean {
  return (
    NEVER_SHOWN.has(name) ||
    'hidden' in attribs ||
    (name === 'dialog' && !('open' in attribs)) ||
    style.get('display') === 'none' ||
    style.get('mso-hide') === 'all' ||
    style.get('content-visibility') === 'hidden' ||
    pixels(style.get('opacity'), 1) < FAINTEST_OPACITY
  );
}

function isCollapsed(style: Style): boolean {
  const size = (property: string): number => pixels(style.get(property), SCREEN_WIDTH);
  const clips = /hidden|clip/.test(`${style.get('overflow')} ${style.get('overflow-x')} ${style.get('overflow-y')}`);
  return (
    (clips && ['height', 'max-height', 'width', 'max-width'].some((property) => size(property) <= 1)) ||
    size('max-height') === 0 ||
    (size('width') === 0 && size('height') === 0) ||
    /^rect\((?:\s*[01](?:px)?[\s,]*){4}\)/.test(style.get('clip') ?? '') ||
    /^(?:inset\((?:[5-9]\d|100)%|circle\(0(?:px|%)?[ )])/.test(style.get('clip-path') ?? '') ||
    /scale[xy]?\(\s*0(?:\.0+)?\s*[,)]/.test(style.get('transform') ?? '')
  );
}

function isOffScreen(style: Style): boolean {
  const offset = (property: string): number => {
    const value = style.get(property);
    return pixels(value, value?.endsWith('%') ? SCREEN_WIDTH : PAGE.fontSize);
  };
  if (['text-indent', 'margin-left', 'margin-top'].some((property) => offset(property) <= -OFF_SCREEN)) return true;
  if (!/absolute|fixed|relative/.test(style.get('position') ?? '')) return false;
  return ['left', 'top'].some((side) => offset(side) <= -OFF_SCREEN) || offset('right') >= 5 * OFF_SCREEN;
}

/** NaN, which fails every comparison, for what is no length. `whole` is what 100% or 1em stands for. */
function pixels(value: string | undefined, whole: number): number {
  if (value === undefined) return Number.NaN;
  const [, number, unit = ''] = /^([+-]?[\d.]+)([a-z]{0,3}|%)$/.exec(value) ?? [];
  if (unit === '%') return (Number(number) * whole) / 100;
  return Number(number) * (unit === 'em' ? whole : (PIXELS[unit] ?? 1));
}

function fontSizeOf({ name, attribs }: Element, style: Style, inherited: number): number {
  // In the shorthand, a bare number other than 0 is the weight.
  const shorthand = /(?:^|\s)(0|[\d.]+(?:[a-z]+|%))(?=[\s/]|$)/.exec(style.get('font') ?? '')?.[1];
  const declared = style.get('font-size') ?? shorthand;
  const size = pixels(declared, inherited);
  if (size >= 0) return size;
  const named = /(?:small|medium|large|initial)$|\(/.test(declared ?? '') || (name === 'font' && 'size' in attribs);
  return named ? PAGE.fontSize : inherited;
}

function colorOf({ name, attribs }: Element, style: Style, inherited: RgbaColor | undefined): RgbaColor | undefined {
  const declared = style.get('-webkit-text-fill-color') ?? style.get('color');
  if (declared?.includes('var(')) return undefined;
  if (declared !== undefined) return parseColor(declared) ?? inherited;
  if (name === 'a' && 'href' in attribs) return LINK_BLUE;
  return legacyColor(name === 'font' ? attribs.color : name === 'body' ? attribs.text : undefined) ?? inherited;
}

function backgroundOf({ name, attribs }: Element, style: Style, behind: RgbaColor | undefined): RgbaColor | undefined {
  const legacy = HAS_BACKGROUND.has(name) ? attribs : {};
  const declared = `${style.get('background-color') ?? ''} ${style.get('background') ?? ''}`;
  if (legacy.background || /(?:url|gradient|var)\(/.test(declared + style.get('background-image'))) return undefined;
  const colors = declared.match(/[#\w]+(?:\([^()]*\))?/g)?.map(parseColor);
  const color = colors?.find(Boolean) ?? legacyColor(legacy.bgcolor);
  if (!color || color.a === 0) return behind;
  if (color.a === 1) return color;
  if (!behind) return undefined;
  const mix = (channel: 'r' | 'g' | 'b'): number => color[channel] * color.a + behind[channel] * (1 - color.a);
  return { r: mix('r'), g: mix('g'), b: mix('b'), a: 1 };
}

function parseColor(value: string): RgbaColor | undefined {
  // Word's name for the default colour.
  if (value === 'windowtext') return BLACK;
  const color = colord(value);
  return color.isValid() ? color.toRgb() : undefined;
}

/** An attribute may leave out the `#`. */
function legacyColor(value: string | undefined): RgbaColor | undefined {
  return value ? parseColor(value.trim().replace(/^(?=[\da-f]{6}$)/i, '#')) : undefined;
}
