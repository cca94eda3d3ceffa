import { selectAll } from 'css-select';
import { type AnyNode, type Document, type Element, isText } from 'domhandler';

const AROUND = 'nav, svg, select, [role=navigation], [role=banner], [role=contentinfo], [role=search]';

/** Leaves of a web page what it is about: its main part, where it names one, and no menus. Its links are made whole. Gives its title. */
export function trimPage(document: Document, url: string): string {
  const all = (selector: string): Element[] => selectAll<AnyNode, Element>(selector, document);
  for (const element of all(AROUND)) element.children = [];
  const title = all('title')[0]?.children.find(isText)?.data.replace(/\s+/g, ' ').trim() ?? '';
  const [main, other] = all('main, [role=main]');
  for (
    let inner: AnyNode | undefined = other ? undefined : main;
    inner?.parent && 'name' in inner && inner.name !== 'body';
    inner = inner.parent
  ) {
    const kept = inner;
    inner.parent.children = inner.parent.children.filter(
      (node) => node === kept || ('name' in node && node.name === 'h1'),
    );
  }
  for (const { attribs } of all('a[href]')) {
    const { href = '' } = attribs;
    attribs.href = !href.startsWith('#') && URL.canParse(href, url) ? new URL(href, url).href : '';
  }
  return title;
}
