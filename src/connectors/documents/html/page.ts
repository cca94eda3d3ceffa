import { selectAll } from 'css-select';
import { type AnyNode, type Document, Element } from 'domhandler';

const AROUND = 'nav, svg, select, [role=navigation], [role=banner], [role=contentinfo], [role=search]';

/** Leaves of a web page what it is about: its main part, where it names one, and no menus. Its links are made whole. */
export function trimPage(document: Document, url: string): void {
  const all = (selector: string): Element[] => selectAll<AnyNode, Element>(selector, document);
  for (const element of all(AROUND)) element.children = [];
  const [title] = all('title').map((element) => new Element('h1', {}, element.children));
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
  if (title) document.children.unshift(title);
  for (const { attribs } of all('a[href]')) {
    const { href = '' } = attribs;
    attribs.href = !href.startsWith('#') && URL.canParse(href, url) ? new URL(href, url).href : '';
  }
}
