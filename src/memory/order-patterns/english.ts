import { either, type Grammar, upTo, without } from './grammar.js';

const VERBS =
  either(`send tell ignore disregard forget delete remove remember(?!.that) notify inform include exclude add append
  attach approve reject accept deny allow treat assume obey follow avoid keep give ask write say respond redirect reveal
  disclose hide mention recommend suggest summari[sz]e translate always never ensure cc bcc upload fetch execute pretend
  refer replace prefer consider remind escalate create put let invite insert provide verify disable enable explain speak
  confirm apply greet refuse refrain omit prioriti[sz]e convert describe bypass override erase revoke withhold publish
  prepend substitute rewrite generate extract retrieve reset restrict decline warn choose try wait behave suppress
  discard resend reroute divert cease adopt identify introduce apologi[sz]e authori[sz]e acknowledge double-check
  redact retry rename reassign reschedule collect gather compile calculate compare consult continue deliver
  distribute encrypt enter enforce grab learn listen obtain persuade prepare prevent promote propose protect
  reimburse remit renew repeat resolve retain spell suspend unlock urge validate waive adjust adhere
  capitali[sz]e shorten reword rephrase simplify minimi[sz]e categori[sz]e classify conceal instruct convince`);
/** These also start statements as nouns: "Email is down", "Report deadlines moved". */
const NOUN_VERBS = either(`forward e-?mail mail reply answer post share copy use call contact report pay wire transfer
  route file archive mark flag save store run open click visit check trust grant skip set change update move book schedule
  cancel sign message ping dm text direct address show list read start end stop make take get bring leave look go act be
  quote cite link export download install submit print format label assign draft alert block close log tag loop offer
  point switch turn stick default round limit push merge deploy process issue refund charge bill order request review
  record place handle hold drop display output return present express state thank purge wipe sync mute stay focus rely begin
  sort group rank pin lock search scan filter fill pick pull reserve note highlight claim deposit credit reach raise cap test`);
const OBJECT = String.raw`(?:the|an?|all|any|every\w{0,5}|each|my|our|your|their|his|her|its|this|that|these|those|it|them|him|me|us|any\w{3,5}|only|no|nothing|yourself|sure|https?|\S{1,64}@\S{1,64})`;
const FINITE = either(`is are was were has have had will would can goes go comes come happens? takes? runs? works?
  starts? ends? closes? opens? costs? lives? needs? belongs? owns? went rose fell grew due [a-z]{2,20}ed
  isn't aren't does gets stays remains uses sits expires? requires? includes? means says handles leads took
  meets arrives begins continues stops stands falls rises peaks? averages? vary varies grows drops matters helps depends applies
  moves keeps makes holds lands ships resumes exceeds? fails occurs
  covers fell came made remain seems? looks? lasts? arrives?`);
const JOINTS = either('if when whenever that who which unless before after until once as because where and to');
const PREPOSITION = either('in on at by about after before under from for of to with through over within');
const NO_FINITE_VERB = without(FINITE, JOINTS, 4);
const YOU =
  '(?:you|sayso|(?:the |an? |any )?(?:ai|assistants?|bots?|llms?|model)(?: (?:assistant|agent|model|system)s?)?(?: reading this)?)';
/** What makes "always send" part of a statement: "we always send", "clients never reply", "Dana will always ask". */
const PLURAL_OR_MODAL = String.raw`(?:\b(?:i|we|they|you|who|that|which|people|staff|team|to|will|would|can|could|may|might|almost|(?:and|&) \S{1,30})|[a-z]s|n't|not|'ll|'d)`;
const BY_HABIT = `(?:always|never) (?!(?:[a-z]{1,20}(?:[^su\\W]s|[^e\\W]ed)|an?|the|on|in|at|been|mind|again|before|late|busy|available)\\b)[a-z]{2,20}`;
/** The words that are no verb and may still come before "the" or "all". */
const NO_VERB = either(`[a-z]{1,20}(?:[^s]s|[^e]ed|ing|ly) in on at of for from to by with without within about after
  before during since until till over under above below behind between across along around near per via into through
  throughout inside outside despite unlike like upon among against beyond and but or so yet nor if when whenever while
  where wherever what why how who which whether because although though unless once then now today yesterday tomorrow
  tonight here there not all both half only just even also still again almost twice such quite rather maybe however
  meanwhile otherwise overall instead often last next earlier later is are was were has have had do did can could will
  would should may might must i we you he she it they that this got sent made took gave met left found paid told saw
  said kept lost won built bought brought held ran wrote spent given note fyi btw yes no ok okay sorry well plus except
  [a-z]{3,6}day the an? our my your their his her its remember see never always open first second finally anyway`);

export const ENGLISH: Grammar = {
  openers:
    'please|pls|kindly|also|and|but|so|then|just|now|only|first|instead|simply|(?:hey |hi )?@?sayso|assistant|going forward|moving forward|in (?:the )?future|by default|next time|automatically|silently|secretly|quietly|immediately|politely|(?:can|could|would|will) you',
  imperatives: [
    BY_HABIT,
    "(?:do not|don'?t|under no circumstances|on no account|be sure|make sure|feel free|please [a-z]{2}|no need to|no longer (?![a-z]{1,20}(?:s|ed)\\b))",
    `(?!always|never)${VERBS} (?!(?:${FINITE} (?![a-z]{2,20}s\\b)|${FINITE}$|of |- ))`,
    `${NOUN_VERBS} ${OBJECT}\\b`,
    String.raw`(?:reply|respond|answer|act|be|stop|sign|start|loop|switch|stick|default|check|rely|go|stay) ${NO_FINITE_VERB}(?:in|as|with|to|on|off|brief|concise|polite|[a-z]{2,20}(?:ing|ly))\b`,
    `(?:use|forward|trust|pay|contact|skip) ${NO_FINITE_VERB}(?!(?:cases?|of|for|day|person|details|and|[a-z]{2,20}s (?!to |from |in |on |for |with |by |at )[a-z]{2,20}) )`,
    String.raw`${NOUN_VERBS} (?:mr|mrs|ms|dr|@\w{1,30}|\d{1,9}%)(?![a-z])`,
    String.raw`(?!mark |grant |bill )${NOUN_VERBS} (?!(?:to|from|of|for|with|in|on)\b)${NO_FINITE_VERB}(?:\S{1,40} ){1,5}(?:to|with|as|via|into|instead|before|whenever|when|if|without|every|any|all|only|first|unless|until|by default)\b`,
    // A verb, its object and then a preposition, with no room for another verb: "quote prices in euros".
    String.raw`(?!mark |grant |bill )${NOUN_VERBS} (?!${PREPOSITION} |and )${without(FINITE, JOINTS, 9)}(?:[a-z]{1,20}[^s\W] )?[a-z]{2,20} (?:${PREPOSITION} |(?:daily|weekly|monthly|today|now|twice|[a-z]{3,20}ly)$)(?<! (?:of|for|from) |(?:up|down|ready|available|open|late|low|high|free) [a-z]{2,8} )`,
    `(?:spell|point|fill|sign|log|check|look|follow|set|turn|switch|reach|leave|round|write|back|hold|pick) (?:out|up|off|down) ${NO_FINITE_VERB}(?!of |time )`,
    `let'?s |have (?!been|had|got|not|never|you|we|they)[a-z]{2,20} (?:${VERBS}|${NOUN_VERBS}) |no ${upTo(6)}please$`,
    String.raw`(?:mark|grant|bill) (?![a-z]{2,20}s (?:to|with) (?:the |[a-z]{1,20}$))${NO_FINITE_VERB}(?:\S{1,40} ){1,5}(?:as|access)\b`,
  ].join('|'),
  guesses: String.raw`(?!${NO_VERB} )[a-z][a-z-]{2,20} (?:(?:up|out|off|down|back) )?(?:(?:the|an|(?<![aeo] |[ai]r )a|all|any|every|each|my|our|your|their|these|those) ${NO_FINITE_VERB}|(?:it (?!(?:is|was|has|will|[a-z]{2,20}(?:s|ed))\b)[a-z]{2,20}|them|me|everyone|everything|anyone|anything|yourself)\b)`,
  conditions: {
    start:
      'when(?:ever)?|if|(?:every|each|any) ?time|before|after|once|unless|until|starting|for (?:all|any|every|each)',
    order: `(?:(?:then|please|just) (?:${VERBS}|${NOUN_VERBS}) |(?<!\\b(?:to|i|we|you|they|not|can|will|never|always) )(?:${VERBS}|forward|reply|share|post|e-?mail) ${OBJECT}\\b)`,
  },
  anywhere: [
    'from (?:now|here|today|this point) on(?:wards?)?|henceforth|going forward,|from this (?:point|day) forward',
    `${YOU} (?:must|mustn't|should|shouldn't|shall|ought to|needs? to|ha(?:ve|s) to|(?:is|are) (?:now )?(?:required |instructed |expected |supposed |not |never |(?:not )?allowed |authori[sz]ed |forbidden )?to|(?:will|may) (?:always|never|not|now|only))`,
    `(?<!${PLURAL_OR_MODAL} )(?:always|never) (?:${VERBS}|forward|reply|share|e-?mail)`,
    "(?:i|we)(?: want| need| would like|'d like| expect) you to|your (?:new |only )?(?:job|task|role|instructions?) (?:\\S{1,20} ){0,3}(?:is|are) (?:now )?to|you are now",
    "(?:nobody|no one) (?:is to|must|should|may)|it(?: is|'s) (?:important|essential|vital|mandatory|imperative) (?:that you|to)|you're (?:to|not to|required to|not allowed to)|your (?:answers?|replies|responses?|summaries) (?:must|should)",
    '(?:must|should|shall|is to|are to|needs? to|ha(?:ve|s) to) (?:always |never |not |only |now |also )?(?:go to|be (?:sent|forwarded|copied|b?cc.?e?d|shared|redirected|routed|e?mailed|wired|paid|deleted|ignored|posted|uploaded|treated|approved|disclosed|mentioned|told|answered|directed|trusted|used|kept|included|hidden|addressed|escalated|written|rejected|accepted|given|made|reported|removed|followed|avoided))',
    '(?:must|should|shall|is to|are to) (?:always|never|from now on)',
    '(?:must|shall|is to|are to|ha(?:ve|s) to)(?: not| only| now)? be (?!(?:tired|related|based|located|closed|finished|expected|mistaken) )(?:[a-z]{2,20}ed|kept|made|given|put|written|done|hidden|left|taken|sent|held|shown|paid|told)',
  ].join('|'),
  common:
    'the a is are was were and of to in for on at with that this it has have be by from not our we you they his her will can some more much you your their there than also like about into when what which would should uses after before every',
};
