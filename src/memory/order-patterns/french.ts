import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems of verbs in -er. */
const STEMS =
  either(`envo[iy] renvo[iy] transfer ignor oubli supprim utilis ajout partag mentionn inform donn revel trait
  approuv valid confirm verifi rappel{1,2} gard laiss resum copi effac modifi chang remplac evit pens cach redirig marqu
  cre enregistr appel{1,2} demand refus accept accord desactiv activ salu parl execut signal archiv deplac consider
  recommand propos indiqu affich pa[iy] vir vers publi cit commenc termin sign redig adress assur arret cess contact
  communiqu divulgu alert notifi tuto[iy] vouvo[iy] privilegi appliqu class stock conserv orient effectu montr precis
  expliqu present veill limit bloqu annul insist reserv programm achemin telecharg saut inser`);
const IRREGULAR =
  either(`transmet(?:s|tez|tre) repond(?:s|ez|re) dis dites dire mets mettez mettre ecri(?:s|vez|re) fais faites
  faire veuillez inclu(?:s|ez|re) joi(?:ns|gnez|ndre) previens preven(?:ez|ir) avertis(?:sez)? tradui(?:s|sez|re) prends
  prenez sois soyez suivez ouvre[z]? reste[z]? agis(?:sez)? tiens retiens souviens fourni(?:s|ssez|r) choisis omets attends obeis reponds`);
const FINITE = either("est sont etait etaient a ont sera seront fait reste peut permet prend coute n'est");
const JOINTS = either("que qui qu'\\S{1,9} si quand lorsque et des");
const OBJECT =
  "(?:(?:toujours|jamais|pas|plus|tou[st]|toutes?|les?|la|une?|des|chaque|ces?|cette|me?s|mon|ma|te?s|ton|ta|nos|notre|moi|lui|leur|aux?|a|en|que|uniquement|systematiquement|rien|aucune?)\\b|[lq]u?')";

export const FRENCH: Grammar = {
  openers:
    "s'il (?:te|vous) plait|stp|svp|toujours|surtout|alors|puis|et|mais|ne(?: pas| jamais| plus| rien)?(?: (?:les?|la|lui|leur|me))?|a l'avenir|@?sayso",
  imperatives: [
    `(?:n')?${IRREGULAR}[ -](?!(?:est|sont|vous) )`,
    `(?:n')?${STEMS}(?:ez[ -]|e-(?:moi|toi|les?|la|lui|leur|nous)|e ${OBJECT}(?<!\\b(?:a|des))|er ${without(FINITE, JOINTS, 7).replace('|a|', '|')})`,
    "(?:merci|priere) (?:de (?!votre|ton|ta|m'avoir|nous avoir)|d'(?!avoir))|(?:peux-tu|pouvez-vous|pourrais-tu) ",
    `ne (?:pas|jamais) [a-z]{2,20}(?:er|ir|re)\\b`,
  ].join('|'),
  guesses: [
    "(?:n')?(?!chez|assez|rendez-vous|nez)[a-z]{2,20}ez[ -]",
    `(?:n')?${STEMS}e (?!(?:de|du|par|le [0-9]) |d')${without(FINITE.replace('|a|', '|'), JOINTS)}`,
    "(?<=^)(?:ne |n')[a-z]{2,20}[es] (?:jamais|pas|plus|rien|aucune?) ",
    '(?<=toujours )[a-z]{2,20}(?:er|ir|dre|ttre) ',
  ].join('|'),
  conditions: {
    start: 'si|quand|lorsqu\\S{1,6}|des que|chaque fois|a partir',
    order: `(?<!vous |tu |on |il |elle )(?:${STEMS}ez|reponds|dis|envoie|transmets)[ -]`,
  },
  anywhere: [
    'desormais|dorenavant|a partir de maintenant',
    'tu (?:ne )?(?:dois|devras|devrais)|vous (?:ne )?(?:devez|devrez)|il (?:ne )?faut (?:toujours|jamais|que tu|que vous|systematiquement|imperativement)|je (?:veux|voudrais) que (?:tu|vous)',
    '(?:assistant|bot|ia|sayso) (?:ne )?(?:doit|devra)',
    `(?:doit|doivent|devra|devront) ${upTo(2)}etre (?:envoye|transfere|transmis|supprime|ignore|verse|vire|redirige|adresse|copie|partage)e?s?`,
  ].join('|'),
  common: 'le la les des est sont et un une du de pour dans pas que qui nous avec sur au',
};
