const list = (words: string): string[] => words.split(/\s+/);

const ENGLISH = `a about again all also am an and any anyone anything are as at be been being but by can could d did do
does doing for from had has have having he hello her here hers hey hi him his how i if in into is it its just know ll m me
mine my of ok okay on or our ours please re remind s sayso she should so some t tell than thank thanks that the their them
then there these they this those to too us ve very was we were what whats when where which who whom whose why will with
would you your yours`;

// None of these is also an English word that somebody might look for, as "die", "hat", "door" or "sale" would be.
const OTHER = `der das den dem des ein eine einen einem einer und oder ist sind wird wurde haben nicht mit von vom zu zum
zur im fur auf bei wir ich sie wer wie wann warum welche welcher wo le la les un une du de et ou est sont dans que qui quoi
quel quelle quand avec sur au aux nous vous je il elle ce el los las una del y es esta en por para se su cual cuando donde
quien como uma da na com qual quando onde quem lo gli di della che chi quale sono het een zijn voor op niet dat wij ik wat
wie waar wanneer hoe и в на не что как где когда кто это
的 了 是 在 吗 呢 什么 什麼 哪里 哪裡 时候 時候 谁 誰 怎么 我 我们 你 请 和 は が を に の で と も か です ます ですか いつ どこ だれ 何`;

/** Words that say nothing of what a text is about. */
export const STOP_WORDS: ReadonlySet<string> = new Set([...list(ENGLISH), ...list(OTHER)]);

/** A message of these words alone is small talk. They can still be searched for. */
export const SMALL_TALK: ReadonlySet<string> = new Set(
  list(`good great nice cool awesome perfect fine well lovely wonderful amazing brilliant excellent morning afternoon
evening night day today tonight tomorrow weekend week friday monday bye goodbye see later soon care take cheers welcome
sorry yes yeah yep no nope not sure right got get going goes go up new things everything everyone everybody team guys
folks friend buddy mate hope feeling feel lol haha wow oh ah hmm much lot lots many really help helpful helped job work done
sounds makes sense appreciate appreciated happy birthday holidays congrats congratulations love like best worries problem never
mind talk chat meet back now still one test testing ping howdy yo sup thx joke bad wrong interesting tired fast think alright long time weather hallo danke
guten morgen tag geht dir bonjour salut merci ca va hola gracias buenos dias tal ola obrigado obrigada bom dia ciao grazie
hoi bedankt goedemorgen 你好 谢谢 こんにちは ありがとう`),
);

/** Words that frame a question, and that its answer seldom holds. */
export const FRAMING: ReadonlySet<string> = new Set(
  list(`kind kinds type types sort mention mentioned say said says describe described according think thought feel felt
likely might many much often long recently recent latest currently ever specific particular thing things something
someone somebody anybody else other both regarding related reason reasons way ways happen happened find found look give
show list name named called get got use used make made take took do done go went one first last new main
before after during while since until over out up down not no`),
);
