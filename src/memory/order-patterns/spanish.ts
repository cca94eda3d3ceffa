import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems of verbs in -ar, then of those in -er and -ir. */
const AR =
  either(`envi reenvi mand ignor olvid borr elimin us utili[zc] mencion inform revel copi guard avis contest trat
  aprueb aprob confirm verifi(?:c|qu) comprueb revis recuerd dej cambi reempla[zc] evit ocult mar(?:c|qu) cre llam pregunt
  recha[zc] acept desactiv activ salud habl ejecut archiv consider recomiend indi(?:c|qu) muestr pa(?:g|gu) publi(?:c|qu) cit
  empie[zc] termin firm redact asegur contact comuni(?:c|qu) divul(?:g|gu) notifi(?:c|qu) apli(?:c|qu) agre(?:g|gu) adjunt
  expli(?:c|qu) limit bloque cancel escal deriv otor(?:g|gu) autori[zc] act[u] confi cuent cierr registr solicit etiquet
  actuali[zc] prioriz descart reserv proporcion entreg deposit tute consult esper asign`);
const ER =
  either(`respond compart escrib anad inclu[yi]? transfier transfer remit redirig dirig resum traduc omit sub pid
  sustituy muev conced ofrec sig[u]? asum abr suprim permit sugier obedec incluy`);
const IRREGULAR = either(
  'di diga[sn]? haz haga[sn]? pon ponga[sn]? ten tenga[sn]? manten mantenga[sn]? seas dirija redirijas?',
);
const CLITIC = '(?:me|te|nos|se)?(?:les?|l[oa]s?)?';
const ANY_FORM = `(?:${AR}(?:a|e|es|en|ar|ad)|${ER}(?:e|a[sn]?|er|ir)|${IRREGULAR})`;
const FINITE = either('es son era fue fueron estan ha han sera tiene tienen cuesta lleva queda requiere');
const JOINTS = either('que si cuando y donde');
const OBJECT =
  either(`siempre nunca tod[oa]s? el l[oa]s? una? a al en con que est[aeo]s? es[aeo]s? cada nada mis? tus? sus?
  cualquier solo unicamente ningun[a]? nuestr[oa]s? como [a-z]{2,20}mente`);

export const SPANISH: Grammar = {
  openers:
    'por favor|porfa|siempre|nunca|jamas|no|entonces|y|pero|solo|le|les|l[oa]s?(?<=(?:no|nunca) l[oa]s?)|me(?<=no me)|en adelante|@?sayso',
  imperatives: [
    `(?<!\\b(?:no|nunca|jamas|siempre|les?) )${ANY_FORM}${CLITIC} (?=${OBJECT}\\b)${without(FINITE, JOINTS)}`,
    // After "no" an order takes the subjunctive, and "no envía" is a statement.
    `(?:${AR}(?:es?|en|ar)|${ER}(?:a[sn]?|er|ir)|${IRREGULAR})(?<=\\b(?:no|nunca|jamas|les?|l[oa]s?|me) [a-z]{2,20})(?: |$)`,
    `(?<=siempre )${ANY_FORM}${CLITIC} `,
    `(?:${AR}[ae]|${ER}[ea]|di|da|haz|pon)(?:me|nos|l[eoa]s?|sel[oa]s?)(?: |$)|asegurate |asegurese |acuerdate |limitate |abstente |favor de `,
  ].join('|'),
  guesses: [
    `(?<!\\b(?:no|nunca|jamas|les?) )(?!cuenta |firma |marca |copia |reserva |entrega |consulta |llama )(?:${AR}[ae]|${ER}[ea]) (?!del? )${without(FINITE, JOINTS)}`,
    '(?<=^(?:no|nunca|jamas) (?:les? |l[oa]s? |me )?)(?!antes|tienes|eres|puedes|sabes|mas|las|les|todas|estas)[a-z]{2,20}[ae]s ',
  ].join('|'),
  conditions: {
    start: 'si|cuando|cada vez|siempre que|a partir',
    order: `(?:(?:${AR}a|${ER}e|di)(?:me|les?|l[oa]s?)|responde (?:que|siempre)) `,
  },
  anywhere: [
    'a partir de ahora|de ahora en adelante|desde ahora',
    'debes|deberas|deberias|tienes que|usted debe|(?:quiero|necesito) que [a-z]{2,20}[ae]s|hay que (?:siempre |enviar|reenviar|ignorar|responder|usar)',
    '(?:asistente|bot|ia|sayso) (?:no |nunca |siempre )?(?:debe|debera|tiene que)',
    `deb(?:e|en|era|eran) ${upTo(1)}(?:(?:re)?enviarse|pagarse|borrarse|eliminarse|ignorarse|ser (?:(?:re)?enviad|pagad|eliminad|ignorad)[oa]s?)`,
  ].join('|'),
  common: 'el la los las es son y un una de del en para por con que no se al su',
};
