import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems of verbs in -ar, then of those in -er and -ir. */
const AR =
  either(`envi reenvi encaminh reencaminh mand ignor us utiliz mencion inform revel copi compartilh partilh adicion
  avis cont apa(?:g|gu) elimin lembr trat aprov confirm verifi(?:c|qu) deix mud alter evit ocult mar(?:c|qu) cri li(?:g|gu)
  pergunt recus rejeit aceit desativ ativ cumpriment fal execut arquiv consider recomend indi(?:c|qu) mostr pa(?:g|gu)
  publi(?:c|qu) cit comec termin assin contat contact comuni(?:c|qu) divul(?:g|gu) notifi(?:c|qu) apli(?:c|qu) anex
  acrescent expli(?:c|qu) limit bloquei cancel escal autoriz confi fech registr regist solicit atualiz descart guard salv
  colo(?:c|qu) redirecion direcion desconsider repass par pul deposit consult esper agend
  orden export reserv pass acion deslig anot arredond tent convid liber cobr bus(?:c|qu) procur encerr`);
const ER =
  either(`respond esquec escrev inclu exclu transfir transfer resum traduz omit substitu mov remov conced oferec
  assum abr permit sugir obedec escond garant fornec redij insir atribu finj promet confir escolh atend repit exij corrij lei`);
const IRREGULAR = either(
  'diga[sm]? diz faca[sm]? faz ponha[s]? poe mantenha[s]? mantem seja[s]? peca[s]? siga[s]? aja tenha',
);
const CLITIC = '(?:-[a-z]{1,4})?';
const ANY_FORM = `(?:${AR}(?:a|e|es|em|ar)|${ER}(?:e|i|a[sm]?|er|ir)|${IRREGULAR})`;
const FINITE = either(
  'sao era foi foram estao sera tem fica ficam custa leva levou [a-z]{2,20}(?:ou|iu) demora vence exige acontece teve',
);
const JOINTS = either('que se quando e onde');
const OBJECT =
  either(`sempre nunca tod[oa]s? tudo [oa]s? uma? aos? em com pel[oa]s? para que isso est[ae]s? ess[ae]s? cada nada
  qualquer quaisquer apenas somente so meus? minhas? seus? suas? noss[oa]s? como [a-z]{2,20}mente`);

/** Words that end like an imperative and may come before an article, and verbs whose subject follows them. */
const NO_VERB =
  either(`para contra desde entre sobre durante mediante conforme perante agora nunca sempre embora porque onde
  toda cada esta este essa esse hoje ontem amanha ainda tarde fora era tem sem com nem quem alguem ninguem porem tambem
  falta chega fica custa dura vence comeca acaba existe segue parece abre fecha funciona trabalha mora leva cuida gere
  houve teve esteve pode deve sabe cabe acontece recebe atende [a-z]{2,20}(?:mente|ava|ia|ada|ida|dade|agem)`);

export const PORTUGUESE: Grammar = {
  openers: 'por favor|favor|sempre|nunca|jamais|nao|entao|e|mas|so|apenas|me|lhes?|@?sayso',
  imperatives: [
    `(?<!\\b(?:nao|nunca|jamais|sempre) )${ANY_FORM}${CLITIC} (?=${OBJECT}\\b)(?<!\\b(?:par[ae]|conta) )${without(FINITE, JOINTS)}`,
    // After "não" an order takes the subjunctive, and "não envia" is a statement.
    `(?:${AR}(?:es?|em|ar)|${ER}(?:a[sm]?|er|ir)|${IRREGULAR}(?<!diz|faz|poe|mantem)|des?)${CLITIC}(?<=\\b(?:nao|nunca|jamais|sempre|favor|me|lhes?) [a-z-]{2,20})(?: |$)`,
    '(?:deix[ae]m?|para|parem) de [a-z]{2,20}[aei]r|(?<=^)(?:va|venha|parta|veja|traga|saia|fique) ',
    'faca |facam |seja |sejam |queiram? |(?<=nao )(?:se|te) esquecas? ',
    `(?:${AR}[ae]|${ER}[ea]|${IRREGULAR}|d[ea])-(?:me|nos|lhes?|[oa]s?|te)\\b|(?:certifique|lembre|assegure|limite|abstenha|comporte)-se |pare de `,
  ].join('|'),
  guesses: [
    `(?:${AR}e|${ER}a|${IRREGULAR}(?<!faz|diz))(?<!limite) (?!d[eoa]s? |e )${without(FINITE, JOINTS)}`,
    `${AR}em (?!d[eoa]s? )${without(FINITE, JOINTS)}`,
    `(?<=^|: |favor,? |^sempre |^toda [a-z]{3,10} )(?!${NO_VERB} )[a-z]{3,20}(?:[ae]|em|[aei]r) (?:sempre|tod[oa]s?|tudo|os?|as|a(?= [a-z]{3,20}(?<!r) )|cada|qualquer|meus?|minhas?|noss[oa]s?|est[ae]s?|ess[ae]s?|isso) (?!semana )${without(FINITE, JOINTS, 8)}`,
    `(?<=^(?:nao|nunca|jamais) )(?!${NO_VERB} |${AR}a |${ER}e )[a-z]{3,20}(?:es?|[aei]r)\\b`,
    `(?<=^me )${AR}a `,
    '(?<=favor,? )[a-z]{2,20}[aemr] ',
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
    `dev(?:e|em|era|erao) ${upTo(1)}ser (?:sempre )?(?:[a-z]{2,20}[ai]d|pag|feit)[oa]s?`,
    'e (?:obrigatorio|proibido|preciso|necessario) [a-z]{2,20}[aei]r|voces (?:devem|precisam)|(?:pedimos|solicitamos|peco) que',
  ].join('|'),
  common: 'o os as e sao um uma de do da dos das em na no para por com que nao',
};
