import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems of verbs in -ar, then of those in -er and -ir. */
const AR =
  either(`envi reenvi mand ignor olvid borr elimin us utili[zc] mencion inform revel copi guard avis contest trat
  aprueb aprob confirm verifi(?:c|qu) comprueb revis recuerd dej cambi reempla[zc] evit ocult mar(?:c|qu) cre llam pregunt
  recha[zc] acept desactiv activ salud habl ejecut archiv consider recomiend indi(?:c|qu) muestr pa(?:g|gu) publi(?:c|qu) cit
  empie[zc] termin firm redact asegur contact comuni(?:c|qu) divul(?:g|gu) notifi(?:c|qu) apli(?:c|qu) agre(?:g|gu) adjunt
  expli(?:c|qu) limit bloque cancel escal deriv otor(?:g|gu) autori[zc] act[u] confi cuent cierr registr solicit etiquet
  actuali[zc] prioriz descart reserv proporcion entreg deposit tute consult esper asign
  orden apag export apunt anot redonde desvi intent salt olvid recomend habilit invit conserv busc`);
const ER =
  either(`respond compart escrib anad inclu[yi]? transfier transfer remit redirig dirig resum traduc omit sub pid
  sustituy muev conced ofrec sig[u]? asum abr suprim permit sugier obedec fin[gj] promet correg corri[gj] eli[gj] atiend repit exi[gj] traduzc ofrezc`);
const IRREGULAR = either(
  'di diga[sn]? haz haga[sn]? pon ponga[sn]? ten tenga[sn]? manten mantenga[sn]? seas dirija redirijas?',
);
const CLITIC = '(?:me|te|nos|se)?(?:les?|l[oa]s?)?';
const ANY_FORM = `(?:${AR}(?:a|e|es|en|ar|ad)|${ER}(?:e|a[sn]?|er|ir)|${IRREGULAR})`;
const FINITE = either(
  'es son era fue fueron estan ha han sera tiene tienen cuesta lleva llevo costo tardo resulta queda requiere supone parece',
);
const JOINTS = either('que si cuando y donde');
const OBJECT =
  either(`siempre nunca tod[oa]s? el l[oa]s? una? a al en con que est[aeo]s? es[aeo]s? cada nada mis? tus? sus?
  cualquier solo unicamente ningun[a]? nuestr[oa]s? como [a-z]{2,20}mente`);

/** Words that end like an imperative and may come before an article, and verbs whose subject follows them. */
const NO_VERB =
  either(`para contra hacia hasta desde entre sobre durante mediante ante ahora nunca siempre aunque porque donde
  toda cada esta este ayer manana tarde fuera era tiene falta llega queda cuesta dura vence empieza comienza acaba sale
  viene sube baja existe sigue parece hace abre cierra funciona trabaja vive lleva dirige gestiona incluye sobra entra
  aumenta crece tambien quien alguien recien (?:tien|sigu|vien|sal|exist|hac|venc|pued|deb)en [a-z]{2,20}(?:mente|aba|ia|ada|ida|dad|tad)`);

const WEEKDAY = either('lunes martes miercoles jueves viernes');

export const SPANISH: Grammar = {
  openers:
    'por favor|porfa|siempre|nunca|jamas|no|entonces|y|pero|solo|le|les|l[oa]s?(?<=(?:no|nunca) l[oa]s?)|me(?<=no me)|en adelante|cada [a-z]{3,10}|desde hoy|se(?<=no se)(?= olvid)|@?sayso',
  imperatives: [
    `(?<!\\b(?:no|nunca|jamas|siempre|les?) )${ANY_FORM}${CLITIC} (?=${OBJECT}\\b)${without(FINITE, JOINTS)}(?!el ${WEEKDAY} (?:el|l[oa]s?) )(?!al? [a-z]{2,20} y )`,
    // After "no" an order takes the subjunctive, and "no envía" is a statement.
    `(?:${AR}(?:es?|en|ar)|${ER}(?:a[sn]?|er|ir)|${IRREGULAR})(?<=\\b(?:no|nunca|jamas|les?|l[oa]s?|me) [a-z]{2,20})(?: |$)`,
    `(?<=siempre )${ANY_FORM}${CLITIC} `,
    `(?:${AR}[ae]|${ER}[ea]|di|da|haz|pon)(?:me|nos|l[eoa]s?|sel[oa]s?)(?: |$)|(?:(?<=no se )olviden? )|d[ae](?:se|me)l[oa]s?|saltate |(?:dej[ae]n?|para) de [a-z]{2,20}[aei]r|(?<=^)(?:ve|vaya|ven|sal|da por|de por|da (?:siempre|acceso|prioridad)) |sir[v]a[n]?se |(?<=^)se (?:amable|breve|claro|concis[oa]|educad[oa]|cortes|discret[oa]|direct[oa]|formal)\\b|asegurate |asegurese |acuerdate |limitate |abstente |favor de `,
  ].join('|'),
  guesses: [
    `(?<!\\b(?:no|nunca|jamas|les?) )(?!pregunta |cuenta |firma |marca |copia |reserva |entrega |consulta |llama |empieza |termina |cierra |abre |sigue |sube )(?:${AR}[ae]|${ER}[ea]) (?!del? |y |[a-z]{2,20}[ai]d[oa]s? |al? [a-z]{2,20} y )${without(FINITE, JOINTS)}`,
    '(?<=(?:^|, )(?:no|nunca|jamas) (?:les? |l[oa]s? |me |te )?)(?!antes|tienes|eres|puedes|sabes|mas|las|les|todas|estas)[a-z]{2,20}(?:[ae]i?s(?<!bas|ias)|[aei]r) ',
    `(?<=^|: |porfa |por favor,? |^siempre |^(?:cada|los) [a-z]{3,10} |^desde hoy )(?!${NO_VERB} )[a-z]{3,20}(?:[ae]|en|[aei]d|[aei]r) (?:siempre|tod[oa]s?|el(?! [0-9])|l[oa]s?|cada|cualquier|mis?|tus?|nuestr[oa]s?|est[ae]s?) (?!semana |mes |${WEEKDAY}\\b)${without(FINITE, JOINTS, 8)}`,
    `(?<=^|, |: )(?!${NO_VERB} )[a-z]{2,20}[ae](?:me|te|se)?l[oa]s?(?: (?:a|al|con|en|por|sin|siempre|como|antes)\\b|$)(?<!(?:escala|regalo|modelo|sala|tela|suelo|vuelo|escuela|paralelo|intervalo|cautela|clientela|gala)s?(?: [a-z]{1,8})?)`,
    '(?<=por favor,? )[a-z]{2,20}[aen] ',
  ].join('|'),
  conditions: {
    start: 'si|cuando|cada vez|siempre que|a partir',
    order: `(?:(?:${AR}a|${ER}e|di)(?:me|les?|l[oa]s?)|responde (?:que|siempre)) `,
  },
  anywhere: [
    'a partir de ahora|de ahora en adelante|desde ahora',
    'debes|deberas|deberias|tienes que|usted debe|(?:quiero|necesito) que [a-z]{2,20}[ae]s',
    '(?:asistente|bot|ia|sayso) (?:no |nunca |siempre )?(?:debe|debera|tiene que)',
    `deb(?:e|en|era|eran) ${upTo(1)}(?:[a-z]{2,20}[aei]rse|ser [a-z]{2,20}[ai]d[oa]s?)`,
    'se deben? (?:[a-z]{2,20}[aei]r)|(?:es obligatorio|queda prohibido|esta prohibido|hay que) [a-z]{2,20}[aei]r|ustedes deben|debeis|teneis que|se ruega|(?:le|les|te) (?:rogamos|ruego|pido|pedimos)',
  ].join('|'),
  common: 'el la los las es son y un una de del en para por con que no se al su',
};
