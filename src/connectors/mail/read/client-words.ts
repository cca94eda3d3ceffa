// What mail programs write around a quote or a forward, by language. All are matched without regard to case.

const anyOf = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*[|\n]\s*/)
    .join('|')})`;

const REPLY = anyOf(
  're|aw|sv|antw|r|rif|res|odp|ynt|vá|atb|απ|σχετ|отв|ответ|відп|השב|رد|回复|回覆|答复|返信|회신|답장',
);
const FORWARD = anyOf(`fwd?|wg|tr|rv|enc|i|inoltro|doorst|vb|vl|pd|fs|[iİ]lt|továbbítás|trs|πρθ|пересл|הועבר
  إعادة توجيه|转发|轉寄|轉發|転送|전달`);
const TAGS = String.raw`^(?:\[[^\]]{1,60}\] ?){0,3}`;

export const REPLY_SUBJECT: RegExp = new RegExp(String.raw`${TAGS}${REPLY}(?:\[\d+\])? ?[:：]`, 'i');
export const FORWARD_SUBJECT: RegExp = new RegExp(String.raw`${TAGS}\[?${FORWARD} ?[:：]|\(fwd\)$`, 'i');

const FORWARDED = anyOf(`forwarded (?:message|by|mail)|weitergeleitete nachricht|message transféré|message réexpédié
  mensaje reenviado|mensagem (?:re)?encaminhada|messaggio inoltrato|doorgestuurd bericht|vidarebefordrat
  videresendt|välitetty viesti|edelleenlähetetty|przekazan|přeposlan|továbbított|[iİ]letilen|пересылаемое
  перенаправленное|пересланное|переслане|προωθημένο|הודעה שהועברה|转发|轉寄|転送|전달된`);
const ORIGINAL = anyOf(`original (?:message|mail|appointment)|reply message|ursprüngliche nachricht|original-?nachricht
  message d['’]origine|message original|mail original|mensaje original|mensagem original|messaggio originale
  oorspronkelijk bericht|origineel bericht|ursprungligt meddelande|originalmeddelande|oprindelig meddelelse
  opprinnelig melding|alkuperäinen viesti|oryginalna wiadomość|wiadomość oryginalna|původní (?:zpráva|e-mail)
  eredeti üzenet|исходное сообщение|原始邮件|原始郵件|邮件原件|元のメッセージ|원본 (?:메시지|메일)`);
const APPLE_FORWARD = anyOf(`begin forwarded message|anfang der weitergeleiteten (?:nachricht|e.mail)
  début du message (?:réexpédié|transféré)|inicio del mensaje reenviado|in[ií]cio da mensagem (?:re)?encaminhada
  inizio messaggio inoltrato|begin doorgestuurd bericht|vidarebefordrat (?:mejl|brev)|start på videresendt besked
  videresendt melding|välitetty viesti alkaa|początek przekazywanej wiadomości|začátek přeposílané zprávy
  начало переадресованного сообщения|転送されたメッセージ|下面是被转发的邮件|開始轉寄郵件|전달된 메시지 시작`);

const between = (words: string): string => `^[-_=]{2,}[^-]{0,30}?${words}.{0,120}$`;
export const FORWARD_MARKER: RegExp = new RegExp(`${between(FORWARDED)}|^${APPLE_FORWARD} ?[:：]$`, 'i');
export const ORIGINAL_MARKER: RegExp = new RegExp(between(ORIGINAL), 'i');

export const FROM_LABEL: RegExp = new RegExp(
  `^${anyOf(`from|von|de|da|van|från|fra|lähettäjä|od|feladó|kimden|gönderen|de la|dari|từ|от|от кого|від|από|מאת|من
    发件人|寄件者|寄件人|差出人|送信者|보낸 ?사람|จาก`)}$`,
  'i',
);
export const SUBJECT_LABEL: RegExp = new RegExp(
  `^${anyOf(`subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|aihe|temat|předmět|predmet|tárgy
    konu|subiect|subjek|chủ đề|тема|θέμα|נושא|الموضوع|主题|主旨|件名|제목|เรื่อง`)}$`,
  'i',
);

export const WROTE: RegExp = new RegExp(
  String.raw`(?<!\p{Script=Latin})${anyOf(`wrote|writes|said|schrieb|schreibt|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti
    napisał|pisze|napsal|írta|yazdı|a scris|menulis|đã viết|писал|пишет|пише|έγραψε|כתב|كتب|写道|寫道|書きました|のメール|작성`)}`,
  'iu',
);
