export type Format = 'text' | 'pdf' | 'docx';

const TEXT_EXTENSIONS =
  `txt text md markdown rst adoc tex csv tsv tab log json jsonl ndjson xml html htm yaml yml toml ini
  cfg conf properties ics vcf srt vtt diff patch sql graphql proto tf sh bash zsh ps1 bat js mjs cjs jsx ts tsx vue svelte
  css scss py rb php pl lua r go rs java kt scala swift dart c h cc cpp hpp cs ex exs`.split(/\s+/);

const BY_EXTENSION: ReadonlyMap<string, Format> = new Map<string, Format>([
  ['pdf', 'pdf'],
  ['docx', 'docx'],
  ...TEXT_EXTENSIONS.map((extension): [string, Format] => [extension, 'text']),
]);

const TEXT_TYPE =
  /^(text\/.+|application\/(.+\+)?(json|xml|yaml)|application\/(x-)?(ndjson|yaml|toml|sql|sh|javascript|csv))$/;

/** The name outranks the media type, which senders get wrong: Windows declares a CSV file as an Excel workbook. */
export function formatOf(name: string, mediaType: string): Format | undefined {
  const type = mediaType.replace(/;.*/s, '').trim().toLowerCase();
  // Except for recordings and pictures, since ".ts" is also a video.
  if (/^(image|audio|video)\//.test(type)) return undefined;

  const named = BY_EXTENSION.get(/\.(\w+)$/.exec(name.trim().toLowerCase())?.[1] ?? '');
  if (named !== undefined) return named;
  if (type === 'application/pdf') return 'pdf';
  if (type === 'application/vnd.openxmlformats-officedocument.wordprocessingml.document') return 'docx';
  return TEXT_TYPE.test(type) ? 'text' : undefined;
}
