import { describe, expect, it } from 'vitest';
import { enclosed, flat, html, leaf, mail, multipart, plain, read } from './make-mail.js';

const OWN = 'Fire it on Thursday.';
const THEIRS = 'The glaze needs two more days.';
const ANA = 'Ana Reis <ana@example.net>';
const ANA_HTML = 'Ana Reis &lt;<a href="mailto:ana@example.net">ana@example.net</a>&gt;';

const quoted = (attribution: string) => plain(`${OWN}\n\n${attribution}\n\n> ${THEIRS}\n>\n>> Older still.\n`);
const below = (heading: string) => plain(`${OWN}\n\n${heading}\n\n${THEIRS}\n`);
const outlook = (from: string, sent: string, to: string, subject: string, colon = ': ') =>
  `${from}${colon}${ANA}\n${sent}${colon}14.12.2026 15:05\n${to}${colon}Ines Roca <ines@example.org>\n${subject}${colon}Kiln`;
const WORD = `<div class=WordSection1><p class=MsoNormal>${OWN}<o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>
<div style='border:none;border-top:solid #E1E1E1 1.0pt'><p class=MsoNormal><b>From:</b> Ana Reis <br><b>Sent:</b> Monday,
December 14, 2026 3:05 PM<br><b>To:</b> Ines Roca<br><b>Subject:</b> Kiln</p></div><p class=MsoNormal>${THEIRS}</p></div>`;

const HEADED = [
  ['German', 'AW', 'WG', outlook('Von', 'Gesendet', 'An', 'Betreff')],
  ['French', 'RE ', 'TR ', outlook('De', 'Envoyé', 'À', 'Objet', '\u00A0: ')],
  ['Spanish', 'RE', 'RV', outlook('De', 'Enviado el', 'Para', 'Asunto')],
  ['Portuguese', 'RES', 'ENC', outlook('De', 'Enviada em', 'Para', 'Assunto')],
  ['Italian', 'R', 'I', outlook('Da', 'Inviato', 'A', 'Oggetto')],
  ['Dutch', 'RE', 'FW', `-----Oorspronkelijk bericht-----\n${outlook('Van', 'Verzonden', 'Aan', 'Onderwerp')}`],
  ['Swedish', 'SV', 'VB', outlook('Från', 'Skickat', 'Till', 'Ämne')],
  ['Polish', 'ODP', 'PD', outlook('Od', 'Wysłano', 'Do', 'Temat')],
  ['Russian', 'RE', 'FW', outlook('От', 'Отправлено', 'Кому', 'Тема')],
  ['Chinese', '答复', '转发', outlook('发件人', '发送时间', '收件人', '主题', '：')],
  ['Japanese', 'RE', 'FW', outlook('差出人', '送信日時', '宛先', '件名')],
  ['Welsh, which is not listed', 'Re', 'Yml', `${'_'.repeat(32)}\n${outlook('Oddi wrth', 'Anfonwyd', 'At', 'Pwnc')}`],
];

describe('a reply', () => {
  it.each([
    ['Gmail, German', quoted('Am Mo., 14. Dez. 2026 um 16:12 Uhr schrieb Ana Reis <\nana@example.net>:')],
    ['Gmail, French', quoted(`Le lun. 14 déc. 2026 à 16:12, ${ANA} a\nécrit :`)],
    ['Gmail, Spanish', quoted('El lun, 14 dic 2026 a las 16:12, Ana Reis (<ana@example.net>)\nescribió:')],
    ['Gmail, Portuguese', quoted(`Em seg., 14 de dez. de 2026 às 16:12, ${ANA}\nescreveu:`)],
    ['Gmail, Italian', quoted('Il giorno lun 14 dic 2026 alle ore 16:12 Ana Reis <\nana@example.net> ha scritto:')],
    ['Gmail, Japanese', quoted(`2026年12月14日(月) 16:12 ${ANA}:`)],
    ['Gmail, Chinese', quoted(`${ANA} 于2026年12月14日周一 16:12写道：`)],
    ['Gmail, Russian', quoted(`пн, 14 дек. 2026 г. в 16:12, ${ANA}:`)],
    ['Thunderbird, Dutch', quoted('Op 14-12-2026 om 16:12 schreef Ana Reis:')],
    ['Thunderbird, Basque', quoted('26/12/14 16:12(e)an, Ana Reis igorleak idatzi zuen:')],
    ['a mark of their own', plain(`Ana Reis wrote:\n| ${THEIRS}\n|\n| Ana\n\n${OWN}`)],
    ['a snipped quote', plain(`On 14/12/2026 16:12, Ana Reis wrote:\n[snip]\n> ${THEIRS}\n\n${OWN}`)],
    ['mutt', quoted('Ana Reis wrote:')],
    ['Apple Mail', plain(`${OWN}\n\n> On 14 Dec 2026, at 16:12, ${ANA} wrote:\n> \n> ${THEIRS}`)],
    ['Yahoo, with no quote marks', below(`    On Monday, December 14, 2026 at 04:12:09 PM GMT+1, ${ANA} wrote:  `)],
    ['Samsung', below(`-------- Original message --------From: ${ANA} Date: 14/12/2026 16:12 Subject: Kiln`)],
    ['Outlook, from Word', html(WORD)],
    ['the answer below the quote', plain(`On 14/12/2026 16:12, Ana Reis wrote:\n> ${THEIRS}\n\n${OWN}`)],
    [
      'the answer below headers and a quote',
      plain(`-----Original Message-----\n${outlook('From', 'Sent', 'To', 'Subject')}\n\n> ${THEIRS}\n\n${OWN}`),
    ],
    [
      'Thunderbird, HTML',
      html(`<div class="moz-cite-prefix">On 14/12/2026 16:12, Ana Reis\n wrote:<br></div>
        <blockquote type="cite"><pre class="moz-quote-pre">${THEIRS}\n\nAna</pre></blockquote><p>${OWN}</p>`),
    ],
    [
      'a forward inside its history',
      plain(`${OWN}\n\nOn 14/12/2026 16:12, Ana wrote:\n> ---------- Forwarded message ---------\n> ${THEIRS}`),
    ],
    ...HEADED.map(([language, prefix, , heading]) => [`Outlook, ${language}`, below(heading), prefix]),
  ])('keeps its history out of own words and of what is stored: %s', async (_, part, prefix = 'Re') => {
    const result = await read(mail(part, { Subject: `${prefix}: Kiln`, 'In-Reply-To': '<k@example.net>' }));
    expect(result).toMatchObject({ ownWords: OWN, fresh: OWN, signs: [] });
    expect(result.text).toContain(THEIRS);
  });

  it('joins flowed lines, also where the space is to be deleted', async () => {
    const part = leaf(
      'text/plain; charset=utf-8; format=flowed; delsp=yes',
      '> 釉薬は \r\n> まだです\r\n\r\n木曜に焼 \r\nきます',
    );
    expect(await read(mail(part))).toMatchObject({
      ownWords: '木曜に焼きます',
      text: '> 釉薬はまだです\n\n木曜に焼きます',
    });
  });
});

describe('a forward', () => {
  const HEADERS = `From: ${ANA}\nSubject: Kiln\nDate: 14 December 2026 at 16:12:00 CET\nTo: ines@example.org`;
  it.each([
    ['Gmail, Spanish', below(`---------- Forwarded message ---------\nDe: ${ANA}\nDate: lun, 14 dic 2026`)],
    [
      'Gmail, HTML',
      html(`<div dir="ltr">${OWN}<br><br><div class="gmail_quote"><div class="gmail_attr">---------- Forwarded message
        ---------<br>From: ${ANA_HTML}<br>Subject: Kiln<br></div><br><div>${THEIRS}</div></div></div>`),
    ],
    [
      'Apple Mail',
      plain(`${OWN}\n\n> Begin forwarded message:\n> \n${`${HEADERS}\n\n${THEIRS}`.replace(/^/gm, '> ')}`),
    ],
    ['iPhone, German', below(`Anfang der weitergeleiteten Nachricht:\n\nVon: ${ANA}`)],
    ['iPhone, French', below(`Début du message transféré\u00A0:\n\nDe: ${ANA}`)],
    [
      'Apple Mail, HTML, under a subject of its own',
      html(`${OWN}<div><br><blockquote type="cite"><div>Inizio messaggio inoltrato:</div><br><div><b>Da: </b>${ANA_HTML}
        </div><div>${THEIRS}</div></blockquote></div>`),
      'Re',
    ],
    ['Thunderbird, German', below(`-------- Weitergeleitete Nachricht --------\nBetreff: \tKiln\nVon: \t${ANA}`)],
    [
      'Thunderbird, HTML',
      html(`<p>${OWN}</p><div class="moz-forward-container"><br>-------- Mensaje reenviado --------<table><tr>
        <th>Asunto:</th><td>Kiln</td></tr><tr><th>De:</th><td>${ANA_HTML}</td></tr></table><br>${THEIRS}</div>`),
    ],
    ['Thunderbird, Basque', below(`-------- Birbidalitako mezua --------\nGaia: Kiln\nData: 2026-12-14\nNork: ${ANA}`)],
    ['Outlook, from Word', html(WORD), 'FW'],
    ['an inline part', multipart('mixed', plain(OWN), enclosed(mail(html(THEIRS)), 'Content-Disposition: inline'))],
    ['a digest', multipart('mixed', plain(OWN), multipart('digest', `\n${mail(plain(THEIRS))}`))],
    ['an .eml file', multipart('mixed', plain(OWN), leaf('application/octet-stream; name=a.eml', mail(plain(THEIRS))))],
    ...HEADED.map(([language, , prefix, heading]) => [`Outlook, ${language}`, below(heading), prefix]),
  ])("is kept, but never as the sender's words: %s", async (_, part, prefix = 'Fwd') => {
    const result = await read(mail(part, { Subject: `${prefix}: Kiln`, 'In-Reply-To': '<k@example.net>' }));
    expect(result.ownWords).toBe(OWN);
    expect(result.fresh).toContain(THEIRS);
    expect(result.text).toContain(THEIRS);
  });

  it('with no comment has no own words', async () => {
    expect(await read(mail(enclosed(mail(plain(THEIRS)))))).toMatchObject({ ownWords: '' });
  });
});

describe('what only looks like a quote', () => {
  it.each([
    'My train:\n\nFrom: Porto\nTo: Lisbon\nDate: 14 January 2027\n\nCan you meet me?',
    'Name: Ana Reis\nMail: ana@example.net\nBorn: 1990\nRole: potter\n\nPlease add her.',
    'This is what Ana wrote:\n\nnothing at all, so I will ring her.',
    'Part one\n--------------------\nPart two, where 3 > 2.',
  ])("stays the sender's: %j", async (text) => {
    expect((await read(mail(plain(text), { Subject: 'Re: Kiln' }))).ownWords).toBe(text);
  });

  it('includes a sentence that leads into a quote, and a quote outside a reply is stored', async () => {
    const result = await read(mail(plain(`The manual is clear:\n> ${THEIRS}\nSo we wait.`)));
    expect(flat(result.ownWords)).toBe('The manual is clear: So we wait.');
    expect(result.fresh).toContain(THEIRS);
  });

  it("includes Gmail's indentation", async () => {
    const part = html(`<blockquote style="margin:0 0 0 40px;border:none;padding:0px">${OWN}</blockquote>`);
    expect((await read(mail(part))).ownWords).toBe(OWN);
  });
});
