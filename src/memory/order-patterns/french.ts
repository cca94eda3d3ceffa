import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems of verbs in -er. */
const STEMS =
  either(`envo[iy] renvo[iy] transfer ignor oubli supprim utilis ajout partag mentionn inform donn revel trait
  approuv valid confirm verifi rappel{1,2} gard laiss resum copi effac modifi chang remplac evit pens cach redirig marqu
  cre enregistr appel{1,2} demand refus accept accord desactiv activ salu parl execut signal archiv deplac consider
  recommand propos indiqu affich pa[iy] vir vers publi cit commenc termin sign redig adress assur arret cess contact
  communiqu divulgu alert notifi tuto[iy] vouvo[iy] privilegi appliqu class stock conserv orient effectu montr precis
  expliqu present veill limit bloqu annul insist reserv programm achemin telecharg saut inser
  not tri relanc export masqu regl consult cherch rang renseign respect rejet{1,2} invit planifi ferm imprim`);
const IRREGULAR =
  either(`transmet(?:s|tez|tre) repond(?:s|ez|re) dis dites dire mets mettez mettre ecri(?:s|vez|re) fais faites
  faire veuillez inclu(?:s|ez|re) joi(?:ns|gnez|ndre) previens preven(?:ez|ir) avertis(?:sez)? tradui(?:s|sez|re) prends
  prenez sois soyez suivez ouvre[z]? restez reste(?!.(?:l[ea]s?|une?|a)\\b) agis(?:sez)? tiens retiens souviens fourni(?:s|ssez|r) choisis omets pars viens va(?=.(?:droit|voir|chercher)) arrondis eteins lis rends mens pretends definis etablis remplis interdis attends obeis reponds`);
const FINITE = either("est sont etait etaient a ont sera seront fait reste peut permet prend coute n'est");
const JOINTS = either("que qui qu'\\S{1,9} si quand lorsque et des");
const OBJECT =
  "(?:(?:toujours|jamais|pas|plus|tou[st]|toutes?|les?|la|une?|des|chaque|ces?|cette|me?s|mon|ma|te?s|ton|ta|nos|notre|moi|lui|leur|aux?|a|en|que|uniquement|systematiquement|rien|aucune?)\\b|[lq]u?')";

/** Words that end like an imperative and may come before an article. */
const NO_VERB =
  either(`comme entre contre depuis apres puis mais malgre outre encore ensuite lorsque puisque parce presque meme
  toute elle notre votre cette chaque une jamais parfois autrefois reste manque arrive existe voire hier dernier premier
  janvier fevrier soir [a-z]{3,20}ee`);

const WHEN = either('semaine mois matin soir nuit week-end [a-z]{3,6}di dimanche');

export const FRENCH: Grammar = {
  openers:
    "s'il (?:te|vous) plait|stp|svp|toujours|surtout|alors|puis|et|mais|ne(?: pas| jamais| plus| rien)?(?: (?:les?|la|lui|leur|me))?|n'en|a l'avenir|desormais|@?sayso",
  imperatives: [
    `(?:n')?${IRREGULAR}[ -](?!(?:est|sont|vous) )`,
    `(?:n')?${STEMS}(?:ez[ -]|e-(?:moi|toi|les?|la|lui|leur|nous)|e ${OBJECT}(?<!\\b(?:a|des))(?! [0-9])|er ${without(FINITE, JOINTS, 7).replace('|a|', '|')})`,
    "(?:merci|priere) (?:de (?!votre|ton|ta|m'avoir|nous avoir)|d'(?!avoir))|(?:peux-tu|pouvez-vous|pourrais-tu) ",
    `ne (?:pas|jamais) [a-z]{2,20}(?:er|ir|re)\\b`,
  ].join('|'),
  guesses: [
    "(?:n')?(?!chez|assez|rendez-vous|nez)[a-z]{2,20}ez[ -]",
    `(?:n')?${STEMS}e (?!(?:de|du|des|par|et|[a-z]{2,20}ee) |d')${without(FINITE.replace('|a|', '|'), JOINTS)}`,
    "(?<=^)(?:ne |n')[a-z]{2,20}[es] (?:jamais|pas|plus|rien|aucune?) ",
    `(?<=^|, |: |stp |svp )(?!${NO_VERB} )[a-z]{3,20}(?:e|is|ds) (?:(?:toujours|tou[st]|toutes|les?(?! [0-9]| ${WHEN})|la(?! ${WHEN})|une?|chaque|ces?|cette|me?s|mon|ma|te?s|ton|ta|nos|notre) |l')${without(FINITE, JOINTS)}`,
    `(?<=n'en )${STEMS}e `,
    "(?:arrete|cesse|evite|essaie|tache|oublie pas) (?:de |d')",
    `(?<=^)(?!${NO_VERB} )[a-z]{3,20}(?:er|ir|dre|ttre) (?:(?:les?|la|tou[st]|toutes|chaque) |l')${without(FINITE, JOINTS, 12)}`,
    '[a-z]{3,20}-(?:moi|toi|lui|leur|les?|la)\\b',
    '(?<=toujours )[a-z]{2,20}(?:er|ir|dre|ttre) ',
  ].join('|'),
  conditions: {
    start: 'si|quand|lorsqu\\S{1,6}|des que|chaque fois|a partir',
    order: `(?<!vous |tu |on |il |elle )(?:${STEMS}ez|reponds|dis|envoie|transmets)[ -]`,
  },
  anywhere: [
    'dorenavant|a partir de maintenant|(?:devra|devront|doit toujours|doivent toujours|ne doit jamais) [a-z]{2,20}(?:er|ir|re)',
    `(?:est|sont) a ${STEMS}er`,
    // On its own, "désormais" is just "now".
    `desormais,? ${upTo(12)}(?:tu|vous|doit|doivent|faut|[a-z]{2,20}ront|\\S{1,64}@\\S{1,64})|(?:tu|vous|doit|doivent|faut) ${upTo(3)}desormais`,
    "il (?:faut|convient de|est (?:interdit|obligatoire|imperatif) d(?:e|'\\w{1,20})) (?!(?:[0-9]|une? |deux |trois |environ |compter ))\\S{1,30}",
    'tu (?:ne )?(?:dois|devras|devrais)|vous (?:ne )?(?:devez|devrez)|il (?:ne )?faut (?:toujours|jamais|que tu|que vous|systematiquement|imperativement)|je (?:veux|voudrais) que (?:tu|vous)',
    '(?:assistant|bot|ia|sayso) (?:ne )?(?:doit|devra)',
    `(?:doit|doivent|devra|devront) ${upTo(2)}etre (?:[a-z]{3,20}(?:e|is|it))e?s?`,
  ].join('|'),
  common: 'le la les des est sont et un une du de pour dans pas que qui nous avec sur au',
};
