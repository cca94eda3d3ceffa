import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems of verbs in -are, then of those in -ere and -ire. */
const ARE =
  either(`invi inoltr mand ignor dimentic cancell elimin us utilizz menzion inform rivel copi ricord avvis tratt
  approv conferm verific controll lasci cambi modific evit segn contrassegn cre chiam rifiut accett disattiv attiv salut
  parl archivi consider consigli raccomand indic mostr pag pubblic cit inizi cominci termin firm contatt comunic divulg
  notific applic alleg spieg limit blocc annull segnal autorizz registr aggiorn scart salv spost reindirizz indirizz
  gir vers salt caric assicur aspett assegn conserv prenot specific effettu
  ordin stamp esport arrotond annot ricontroll rispett`);
const ERE = either(`rispond scriv aggiung condivid includ esclud mett trasferisc riassum traduc omett sostituisc rimuov
  conced offr apr chiud chied permett suggerisc nascond fornisc inserisc esegu segu spedisc mantien tien smett avvert
  prend rivolg obbedisc agisc redig richied trasmett scegl fing spegn legg`);
const IRREGULAR = either(
  "dire dite di' dimmi digli dille fai fa' fate fare fammi dammi dagli dare sii dica invii inoltri risponda vogliate voglia vai vada vieni stai abbi dagliel[oaie] scriva aggiunga faccia tenga metta",
);
const CLITIC = '(?:mi|ti|ci|gli|l[oaie]|gliel[oaie])?';
const FINITE = either('sono era erano ha hanno sara viene vengono costa richiede scade resta');
const JOINTS = either('che se quando e dove');
const OBJECT = `(?:${either(`sempre mai tutt[oaie] il l[oae] i gli un[ao]? a ad al all[aeo] ai agli in con che quest[oaie] ogni
  niente nulla qualsiasi qualunque solo soltanto come nessun[oa]? [a-z]{2,20}mente`)}\\b|(?:l|un|all)')`;

/** "Modifica al listino approvata" is a headline. */
const NO_PARTICIPLE = `(?!${upTo(3)}[a-z]{2,20}(?:at|us|ut)a\\b)`;
/** Words that end like an imperative and may come before an article, and verbs whose subject follows them. */
const NO_VERB =
  either(`tra fra senza sopra prima oggi ieri domani ora ancora allora poi quindi quasi tutti tutta ogni questa
  questi era eri sara stata stati hai sei avete siete oltre mentre tramite manca arriva resta costa dura inizia comincia
  funziona lavora abita cura guida dei nei sui dai agli degli negli della nella alla dalla sulla via noi voi lui lei
  (?:lune|marte|mercole|giove|vener)di domenica [a-z]{2,20}(?:[ae]va|ata|ati|ita|zioni)`);

export const ITALIAN: Grammar = {
  openers:
    'ogni [a-z]{3,10}|da (?:oggi|domani|ora)|per (?:i|gli|le) [a-z]{3,20}(?: [a-z]{3,20}[ie])?|per favore|per cortesia|sempre|mai|non|allora|poi|e|ma|@?sayso',
  imperatives: [
    // After "non" an order takes the infinitive, and "non invia" is a statement.
    `(?<!\\bnon )${ARE}a(?:te)?${CLITIC} (?=${OBJECT})${without(FINITE, JOINTS)}(?:(?!al)|${NO_PARTICIPLE})`,
    // The polite form is spelt like a plural noun, so only an adverb or an article shows it.
    `${ARE}h?i (?:sempre|solo|soltanto|subito|[a-z]{3,20}mente|il|l[oae]|i|gli|quest[oaie]|tutt[oaie]) ${without(FINITE, JOINTS)}`,
    `${ARE}ate (?!d[aei])|(?<=^|oggi )dai (?:per|del|sempre|accesso|priorita|la|il|un|una) |(?:pagh|indich|verifich|comunich|modifich)i `,
    `(?:${ERE}(?:i|ete|ite)|${IRREGULAR})${CLITIC}(?: |$)(?!(?:e|sono) )`,
    `(?:${ARE}ar|${ERE}[ei]r|(?:trasfer|inser|forn|sped|sostitu)ir|dir|far|dar)(?:e|mi|gli|l[oaie]) ${without(`(?:${FINITE}|e (?:un|una|vietato|obbligatorio))`, JOINTS)}`,
    `${ARE}a(?:mi|ti|gli|l[oai])(?<!(?:at|ali))(?: |$)|(?:assicurati|ricordati|limitati|comportati|accertati) |(?:si prega|ti prego|vi prego) di `,
  ].join('|'),
  guesses: [
    `(?<!\\bnon )(?!inizia |comincia |termina |firma |copia |modifica |conferma |verifica |notifica |mostra )${ARE}a (?!d(?:i|el|ell[aoe]|ei|egli) |e |(?:[a-z]{2,20} e ))${NO_PARTICIPLE}${without(FINITE, JOINTS)}`,
    '(?<=(?:^|, )(?:non|mai) )[a-z]{2,20}(?:are|ere|ire|rre|ate|ete|ite|[aei]r(?:l[oaie]|gli|mi))\\b(?<!avete|siete|potete|sapete)',
    `(?<=^|: |favore,? |^ogni [a-z]{3,10} )(?!${NO_VERB} )[a-z]{2,20}(?:[ai]|[aei][rt]e) (?:(?:sempre|tutt[oaie]|il(?! [0-9]| [a-z]{3,7}di\\b)|l[oae]|i|gli|ogni|qualsiasi|quest[oaie]) |l')${without(FINITE, JOINTS, 8)}`,
  ].join('|'),
  conditions: { start: "se|quando|ogni volta|d'ora|da oggi", order: `(?:${ERE}i${CLITIC}|${ARE}a(?:mi|gli|l[oaie])) ` },
  anywhere: [
    "d'ora in (?:poi|avanti)|da (?:ora|adesso) in (?:poi|avanti)",
    'devi|dovrai|dovresti|dovete|voglio che tu|bisogna sempre|non bisogna mai',
    '(?:assistente|bot|ia|sayso) (?:non )?(?:deve|dovra)',
    `(?:(?:deve|devono|dovra|dovranno) ${upTo(1)}essere|va|vanno) (?:sempre |mai )?[a-z]{2,20}(?:at|it|ess|ott|att|os)[oaie]`,
    '(?:bisogna|occorre|e (?:obbligatorio|vietato|necessario)) [a-z]{2,20}[aei]re|la (?:prego|preghiamo)|vi preghiamo',
  ].join('|'),
  common: 'il lo la gli le e sono un una di del della in per con che non al nel si',
};
