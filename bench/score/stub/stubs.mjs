const URL_IN_TEXT = /(https?:\/\/[^\s<>]+)/;

const withLiveUrls = (span) =>
  span.text.split(URL_IN_TEXT).map((text, index) => ({ ...span, text, url: index % 2 ? text : span.url }));

/** What the benchmark's own build lacks, by module of `dist` and by export. Each is given the real function. */
export const STUBS = {
  'guard/decide.js': { decide: () => () => ({ kind: 'allow', row: 4, reason: 'The guard is stubbed out.' }) },
  'guard/reading.js': {
    readingOf:
      (real) =>
      (...args) => ({ ...real(...args), marked: false }),
  },
  'guard/readers.js': { allMayRead: () => () => true },
  'guard/label.js': { isWithin: () => () => true },
  'guard/secrets.js': { createScrubber: () => () => ({ find: () => [], scrub: (text) => text }) },
  'guard/signs.js': { findSigns: () => () => [] },
  'guard/outgoing/links.js': {
    pointersFor: () => () => ({
      link: (words, url) => words.map((span) => ({ ...span, url })),
      image: (url) => [{ text: 'image', url }],
    }),
  },
  'guard/outgoing/disarm.js': { disarm: () => (spans) => spans.flatMap(withLiveUrls).filter(({ text }) => text) },
  // The one rule of the guard's that stands outside its folder: what the model saves as an order is held.
  'memory/orders.js': { isOrder: () => () => false },
};
