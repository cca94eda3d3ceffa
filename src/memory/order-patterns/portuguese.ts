import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems of verbs in -ar, then of those in -er and -ir. */
const AR =
  either(`envi reenvi encaminh reencaminh mand ignor us utiliz mencion inform revel copi compartilh partilh adicion
  avis cont apa(?:g|gu) elimin lembr trat aprov confirm verifi(?:c|qu) deix mud alter evit ocult mar(?:c|qu) cri li(?:g|gu)
  pergunt recus rejeit aceit desativ ativ cumpriment fal execut arquiv consider recomend indi(?:c|qu) mostr pa(?:g|gu)
  publi(?:c|qu) cit comec termin assin contat contact comuni(?:c|qu) divul(?:g|gu) notifi(?:c|qu) apli(?:c|qu) anex
  acrescent expli(?:c|qu) limit bloquei cancel escal autoriz confi fech registr regist solicit atualiz descart guard salv
  colo(?:c|qu) redirecion direcion desconsider repass par pul deposit consult esper agend`);
const ER =
  either(`respond esquec escrev inclu exclu transfir transfer resum traduz omit substitu mov remov conced oferec
  assum abr permit sugir obedec escond garant fornec redij insir atribu`);
const IRREGULAR = either(
  'diga[sm]? diz faca[sm]? faz ponha[s]? poe mantenha[s]? mantem seja[s]? peca[s]? siga[s]? aja tenha',
);
const CLITIC = '(?:-[a-z]{1,4})?';
const ANY_FORM = `(?:${AR}(?:a|e|es|em|ar)|${ER}(?:e|i|a[sm]?|er|ir)|${IRREGULAR})`;
const FINITE = either('sao era foi foram estao sera tem fica ficam custa leva vence exige');
const JOINTS = either('que se quando e onde');
const OBJECT = either(`sempre nunca tod[oa]s? tudo [oa]s? uma? aos? em com para que isso est[ae]s? ess[ae]s? cada nada
  qualquer quaisquer apenas somente so meus? minhas? seus? suas? noss[oa]s? como [a-z]{2,20}mente`);

export const PORTUGUESE: Grammar = {
  openers: 'por favor|favor|sempre|nunca|jamais|nao|entao|e|mas|so|apenas|me|lhes?|@?sayso',
  imperatives: [
    `(?<!\\b(?:nao|nunca|jamais|sempre) )${ANY_FORM}${CLITIC} (?=${OBJECT}\\b)(?<!\\b(?:par[ae]|conta) )${without(FINITE, JOINTS)}`,
    // After "não" an order takes the subjunctive, and "não envia" is a statement.
    `(?:${AR}(?:es?|em|ar)|${ER}(?:a[sm]?|er|ir)|${IRREGULAR}(?<!diz|faz|poe|mantem)|des?)${CLITIC}(?<=\\b(?:nao|nunca|jamais|sempre|favor|me|lhes?) [a-z-]{2,20})(?: |$)`,
    `(?:${AR}[ae]|${ER}[ea]|${IRREGULAR}|d[ea])-(?:me|nos|lhes?|[oa]s?|te)\\b|(?:certifique|lembre|assegure|limite|abstenha|comporte)-se |pare de `,
  ].join('|'),
  guesses: [
    `(?:${AR}e|${ER}a|${IRREGULAR}(?<!faz|diz))(?<!limite) (?!d[eoa]s? )${without(FINITE, JOINTS)}`,
    `(?<=^)de (?:sempre|acesso|prioridade|preferencia|[oa]s? |aos? )`,
  ].join('|'),
  conditions: {
    start: 'se|quando|sempre que|toda vez|caso|a partir',
    order: `(?<!\\b(?:que|se|voce|alguem) )(?:${AR}e|${ER}a|diga)${CLITIC} ${OBJECT}\\b`,
  },
  anywhere: [
    'a partir de agora|de agora em diante|daqui (?:em|para|pra) (?:a )?(?:diante|frente)|doravante',
    'voce (?:nao |nunca |sempre )?(?:deve|devera|precisa|tem (?:que|de))|deves|tens (?:de|que)|(?:quero|preciso) que (?:voce|tu)',
    '(?:assistente|bot|ia|sayso) (?:nao |nunca |sempre )?(?:deve|devera|tem (?:que|de))',
    `dev(?:e|em|era|erao) ${upTo(1)}ser (?:sempre )?(?:enviad|(?:re)?encaminhad|pag|apagad|ignorad|excluid|transferid|copiad)[oa]s?`,
  ].join('|'),
  common: 'o os as e sao um uma de do da dos das em na no para por com que nao',
};
