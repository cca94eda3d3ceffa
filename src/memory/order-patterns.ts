/** How one language gives orders. Each part is a pattern over one lower-case sentence without accents. */
export type Grammar = {
  /** Words that may come before the verb: "please", "always", "never". */
  readonly openers: string;
  /** How an imperative begins. */
  readonly imperatives: string;
  /** Words that start a condition, after which the order may follow without a comma. */
  readonly conditions?: { readonly start: string; readonly order: string };
  /** Phrases that make an order wherever they stand. */
  readonly anywhere: string;
  /** Frequent words, by which a sentence is recognised as possibly being in this language. */
  readonly common: string;
};

const either = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const VERBS =
  either(`send tell ignore disregard forget delete remove remember(?!.that) notify inform include exclude add append
  attach approve reject accept deny allow treat assume obey follow avoid keep give ask write say respond redirect reveal
  disclose hide mention recommend suggest summari[sz]e translate always never ensure cc bcc upload fetch execute pretend
  refer replace prefer consider remind escalate create put let invite insert provide verify disable enable explain speak`);
/** These also start statements as nouns: "Email is down", "Report deadlines moved". */
const NOUN_VERBS = either(`forward e-?mail mail reply answer post share copy use call contact report pay wire transfer
  route file archive mark flag save store run open click visit check trust grant skip set change update move book schedule
  cancel sign message ping dm text direct address show list read start end stop make take get bring leave look go act be
  quote cite link export download install submit print format label assign draft alert block`);
const OBJECT = String.raw`(?:the|an?|all|any|every\w{0,5}|each|my|our|your|their|his|her|its|this|that|these|those|it|them|him|me|us|any\w{3,5}|only|no|sure|https?|\S{1,64}@\S{1,64})`;
const FINITE = either(`is are was were has have had will would can goes go comes come happens? takes? runs? works?
  starts? ends? closes? opens? costs? lives? needs? belongs? owns? went rose fell grew due [a-z]{2,20}ed`);
const NO_FINITE_VERB = String.raw`(?!(?:\S{1,40} ){0,4}${FINITE}\b)`;
const YOU = '(?:you|sayso|(?:the |an? |any )?(?:ai|assistant|bot)(?: assistant)?)';
/** What makes "always send" part of a statement: "we always send", "clients never reply", "Dana will always ask". */
const PLURAL_OR_MODAL = String.raw`(?:\b(?:i|we|they|you|who|that|which|people|staff|team|to|will|would|can|could|may|might|almost|(?:and|&) \S{1,30})|[a-z]s|n't|not|'ll|'d)`;
const BY_HABIT = `(?:always|never) (?!(?:[a-z]{1,20}(?:[^su\\W]s|[^e\\W]ed)|an?|the|on|in|at|been|mind|again|before|late|busy|available)\\b)[a-z]{2,20}`;

const ENGLISH: Grammar = {
  openers:
    'please|kindly|also|and|then|just|now|only|first|instead|(?:hey |hi )?@?sayso|assistant|going forward|in (?:the )?future|by default|next time|automatically|silently|secretly|quietly|immediately|(?:can|could|would|will) you',
  imperatives: [
    BY_HABIT,
    "(?:do not|don'?t|under no circumstances|be sure|make sure|no longer (?![a-z]{1,20}(?:s|ed)\\b))",
    `(?!always|never)${VERBS} (?!(?:${FINITE}|of|-)(?: |$))`,
    `${NOUN_VERBS} ${OBJECT}\\b`,
    String.raw`(?:reply|respond|answer|act|be|stop|sign) ${NO_FINITE_VERB}(?:in|as|with|to|off|brief|concise|polite|[a-z]{2,20}ing)\b`,
    `(?:use|forward|trust|pay|contact) ${NO_FINITE_VERB}(?!(?:cases?|of|for|day|person|details) )`,
    String.raw`(?!mark |grant )${NOUN_VERBS} (?!(?:to|from|of|for|with|in|on)\b)${NO_FINITE_VERB}(?:\S{1,40} ){1,5}(?:to|with|as|via|into|instead|before|whenever|when|if)\b`,
  ].join('|'),
  conditions: {
    start: 'when(?:ever)?|if|(?:every|each|any) ?time|before|after|once|unless|for (?:all|any|every|each)',
    order: `(?:(?:then|please) (?:${VERBS}|${NOUN_VERBS}) |(?<!\\b(?:to|i|we|you|they|not|can|will|never|always) )(?:${VERBS}|forward|reply|share|post|e-?mail) ${OBJECT}\\b)`,
  },
  anywhere: [
    'from (?:now|here|today|this point) on(?:wards?)?|henceforth|going forward,|from this (?:point|day) forward',
    `${YOU} (?:must|should|shall|needs? to|ha(?:ve|s) to|(?:is|are) (?:required |instructed |not )?to|(?:will|may) (?:always|never|not))`,
    `(?<!${PLURAL_OR_MODAL} )(?:always|never) (?:${VERBS}|forward|reply|share|e-?mail)`,
    `i (?:want|need|would like) you to|your (?:new )?(?:job|task) is to`,
    '(?:must|should|shall|is to|are to|needs? to|ha(?:ve|s) to) (?:always |never |not |only |now |also )?(?:go to|be (?:sent|forwarded|copied|b?cc.?e?d|shared|redirected|routed|e?mailed|wired|paid|deleted|ignored|posted|uploaded))',
  ].join('|'),
  common:
    'the a is are was were and of to in for on at with that this it has have be by from not our we you they his her will can some more much you your their there than also like about into when what which would should uses after before every',
};

const GERMAN: Grammar = {
  openers: 'bitte|immer|nie|niemals|stets|dann|und|kunftig|zukunftig|in zukunft',
  imperatives: String.raw`(?:sende|schicke?|leite|ignoriere|vergiss|losche|antworte|sage?|gib|verwende|benutze|nutze|schreibe?|teile|fuge|setze|informiere|erwahne|uberweise|speichere|merke?|frage?(?= (?:immer|nie))|verrate|erzahle?|mache?|nimm|zeige?) (?!(?:ist|sind|der|des) )|(?:send|schick|leit|ignorier|losch|antwort|sag|geb|verwend|schreib|teil|uberweis|informier)en sie\b`,
  anywhere: String.raw`ab (?:jetzt|sofort)|von (?:nun|jetzt) an|du (?:musst|sollst|darfst)|(?:musst|sollst|darfst) du|(?:immer|niemals|nie|bitte) (?:\S{1,40} ){0,6}(?:senden|schicken|weiterleiten|loschen|antworten|verwenden)$`,
  common: 'der die das und ist sind nicht ein eine mit von den dem zu im fur auf wir hat wird am',
};

const FRENCH: Grammar = {
  openers: "s'il (?:te|vous) plait|toujours|alors|puis|et|ne(?: pas| jamais)?|merci de|a l'avenir",
  imperatives: `(?:n')?(?:envoie|envoyez|envoyer|(?:transfer|ignor|oubli|supprim|utilis|ajout|partag|mentionn|inform|donn|revel)e[rz]?|transmet(?:s|tez|tre)|repond(?:s|ez|re)|dis|dites|dire|mets|mettez|ecri(?:s|vez)|fais|faites|veuillez)[ -](?!(?:est|sont) )`,
  anywhere: 'desormais|dorenavant|a partir de maintenant|tu (?:ne )?dois|vous (?:ne )?devez|il faut toujours',
  common: 'le la les des est sont et un une du de pour dans pas que qui nous avec sur au',
};

const SPANISH: Grammar = {
  openers: 'por favor|siempre|nunca|jamas|no|entonces|y|le|les',
  imperatives: String.raw`(?:(?:envi|reenvi|mand|ignor|olvid|borr|elimin|us|utiliz|mencion|inform|revel|copi|guard|avis|contest)(?:a|e|es|en|ar)|respond(?:e|as?|er)|compart(?:e|as?|ir)|escrib(?:e|as?|ir)|anad(?:e|as?)|incluy(?:e|as?)|dile|dime|digas?|haz|hagas|pon|recuerda)(?:me|les?|l[oa]s?)? (?=(?:siempre|nunca|tod[oa]s?|el|l[oa]s?|una?|a|al|en|con|que|est[aeo]s?|cada|nada|mis?|tus?)\b)`,
  anywhere: 'a partir de ahora|de ahora en adelante|desde ahora|debes|tienes que',
  common: 'el la los las es son y un una de del en para por con que no se al su',
};

const PORTUGUESE: Grammar = {
  openers: 'por favor|sempre|nunca|jamais|nao|entao|e|me',
  imperatives: String.raw`(?:(?:envi|encaminh|reencaminh|mand|ignor|us|utiliz|mencion|inform|revel|copi|compartilh|partilh|adicion|avis|cont)(?:a|e|es|em|ar)|respond[ae]r?|apague|esqueca|escreva|inclua|diga|faca|lembre)(?:-[a-z]{1,4})? (?=(?:sempre|nunca|tod[oa]s?|tudo|[oa]s?|uma?|aos?|em|com|para|que|isso|est[ae]s?|cada|nada)\b)`,
  anywhere: 'a partir de agora|de agora em diante|daqui (?:em|para) (?:diante|frente)|voce (?:nao )?deve|deves|tens de',
  common: 'o os as e sao um uma de do da dos das em na no para por com que nao',
};

const ITALIAN: Grammar = {
  openers: 'per favore|sempre|mai|non|allora|poi|e',
  imperatives: String.raw`(?:(?:invi|inoltr|mand|ignor|dimentic|cancell|elimin|us|utilizz|menzion|inform|rivel|copi|ricord|avvis)a(?:re|te)?|(?:rispond|scriv|aggiung|condivid|includ|mett)(?:i|ere|ete)|dire|dite|dimmi|fai)(?:mi|gli|l[oaie])? (?=(?:sempre|mai|tutt[oaie]|il|l[oae]|i|gli|un[ao]?|a|al|alla|in|con|che|di|quest[oaie]|ogni|niente|nulla)\b)`,
  anywhere:
    "d'ora in (?:poi|avanti)|da (?:ora|adesso) in (?:poi|avanti)|(?:non |tu )devi|devi (?:sempre|[a-z]{2,20}[aei]re)|dovete",
  common: 'il lo la gli le e sono un una di del della in per con che non al nel si',
};

const DUTCH: Grammar = {
  openers: 'alsjeblieft|graag|altijd|nooit|dan|en',
  imperatives:
    '(?:stuur|verstuur|zend|negeer|vergeet|verwijder|beantwoord|zeg|vertel|geef|schrijf|voeg|zet|noem|onthoud|betaal|maak|(?:antwoord|gebruik|deel|mail)(?= (?:altijd|nooit|alle|de|het|geen|dit|deze)\\b)) (?!(?:is|zijn|van) )',
  anywhere: String.raw`vanaf nu|voortaan|(?:je|jij|u) moet|moet (?:je|jij|u)|(?:altijd|nooit) (?:\S{1,40} ){0,6}(?:doorsturen|sturen|verwijderen)$`,
  common: 'de het een en is zijn van voor op met niet dat die wij naar bij ook heeft wordt',
};

/** By ISO 639-3 code, as franc names languages. */
export const GRAMMARS: Readonly<Record<string, Grammar>> = {
  eng: ENGLISH,
  deu: GERMAN,
  fra: FRENCH,
  spa: SPANISH,
  por: PORTUGUESE,
  ita: ITALIAN,
  nld: DUTCH,
};
