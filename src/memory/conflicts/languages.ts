export type Role =
  | 'the'
  | 'a'
  | 'is'
  | 'was'
  | 'helper'
  | 'not'
  | 'of'
  | 'at'
  | 'to'
  | 'from'
  | 'by'
  | 'link'
  | 'and'
  | 'but'
  | 'instead'
  | 'pronoun';

/**
 * The closed word classes of a language, in lower case without accents. `_` joins the words of a phrase.
 * `numbers` counts from two and `ordinals` from one.
 */
export type Words = Readonly<Record<Role | 'numbers' | 'ordinals', string>>;

const ENGLISH: Words = {
  the: 'the our my your their his her its this these those',
  a: 'a an some another several one_of',
  is: 'is are am be been being remains remain stays stay becomes became',
  was: 'was were',
  helper: 'has have had do does did will would shall should can could may might',
  not: 'not no never none nobody nothing neither nor no_longer no_more no_one non',
  of: 'of for',
  at: 'in at on inside near behind under next_to out_of',
  to: 'to into onto',
  from: 'from',
  by: 'by',
  link: 'with without via through as about per until till before after within since between over during than',
  and: 'and or',
  but: 'but so because while whereas although though however',
  instead: 'instead_of rather_than in_place_of',
  pronoun: 'i we you he she it they us them him me there that which who all any every each',
  numbers: 'two three four five six seven eight nine ten eleven twelve',
  ordinals: 'first second third fourth fifth sixth seventh eighth ninth tenth',
};

const GERMAN: Words = {
  the: 'der die das den dem unser unsere unseren unserem unserer sein seine ihr ihre diese dieser dieses',
  a: 'ein eine einen einem einer',
  is: 'ist sind lautet lauten betragt betragen liegt liegen bleibt heisst findet befindet',
  was: 'war waren',
  helper: 'hat haben wird werden wurde wurden kann konnen soll sollen gibt geht gehen',
  not: 'nicht kein keine keinen keiner nie niemals nicht_mehr',
  of: 'des fur',
  at: 'in im am an um bei beim auf',
  to: 'nach zu zum zur ins',
  from: 'vom aus ab',
  by: 'von durch',
  link: 'mit ohne uber pro bis vor seit zwischen als innerhalb unter',
  and: 'und oder',
  but: 'aber sondern weil denn',
  instead: 'statt anstatt anstelle',
  pronoun: 'ich wir du er sie es uns sich man alle jeden jede jeder dass',
  numbers: 'zwei drei vier funf sechs sieben acht neun zehn elf zwolf',
  ordinals: 'ersten zweiten dritten vierten funften',
};

const FRENCH: Words = {
  the: 'le la les l notre nos votre vos leur son sa ses ce cet cette ces',
  a: 'un une',
  is: 'est sont sera seront ete reste a_lieu aura_lieu se_trouve',
  was: 'etait etaient',
  helper: 'ont avons va peut peuvent',
  not: 'pas jamais aucun aucune non',
  of: 'de du des d pour',
  at: 'a au aux en dans sur chez',
  to: 'vers',
  from: 'depuis',
  by: 'par',
  link: 'avec sans avant apres entre sous jusqu pendant',
  and: 'et ou',
  but: 'mais donc car',
  instead: 'au_lieu plutot_que a_la_place',
  pronoun: 'je nous vous il elle ils elles on se s c y que qui ne n tous toutes tout chaque',
  numbers: 'deux trois quatre cinq six sept huit neuf dix onze douze',
  ordinals: 'premier deuxieme troisieme quatrieme cinquieme',
};

const SPANISH: Words = {
  the: 'el la los las nuestro nuestra nuestros nuestras su sus este',
  a: 'un una unos unas',
  is: 'es son esta estan sera seran sido queda',
  was: 'era eran fue estaba',
  helper: 'ha han hemos hay tiene tienen tenemos puede pueden',
  not: 'no nunca jamas ningun ninguna ya_no deja_de dejo_de',
  of: 'de del para',
  at: 'en',
  to: 'a al',
  from: 'desde',
  by: 'por',
  link: 'con sin hasta antes despues entre sobre durante',
  and: 'y o',
  but: 'pero sino porque',
  instead: 'en_vez en_lugar',
  pronoun: 'yo nosotros ella ellos se nos lo le que todos todas cada',
  numbers: 'dos tres cuatro cinco seis siete ocho nueve diez once doce',
  ordinals: 'primera segunda tercera cuarta quinta',
};

const PORTUGUESE: Words = {
  the: 'o a os as nosso nossa nossos nossas seu sua este',
  a: 'um uma',
  is: 'eh sao esta estao sera serao fica ficam',
  was: 'era eram foi estava',
  helper: 'tem temos ha vai pode podem',
  not: 'nao nunca jamais nenhum nenhuma ja_nao deixou_de deixa_de',
  of: 'de do da dos das',
  at: 'em no na nos nas',
  to: 'para ao aos',
  from: 'desde',
  by: 'por pelo pela',
  link: 'com sem ate antes depois entre sobre durante',
  and: 'e ou',
  but: 'mas porque',
  instead: 'em_vez no_lugar',
  pronoun: 'eu ele ela eles se que todos todas cada',
  numbers: 'dois tres quatro cinco seis sete oito nove dez onze doze',
  ordinals: 'primeiro segundo terceiro quarto quinto',
};

const ITALIAN: Words = {
  the: 'il lo la i gli le l nostro nostra nostri nostre suo sua questo questa',
  a: 'un uno una',
  is: 'eh sono sara saranno stato stata resta si_trova',
  was: 'era erano',
  helper: 'ha hanno abbiamo viene vengono puo possono',
  not: 'non mai nessun nessuna',
  of: 'di del della dello dei degli delle dell d per',
  at: 'in a al alla alle allo ai all nel nella nell su sul sulla presso',
  to: 'verso',
  from: 'dal dalle',
  by: 'da dalla',
  link: 'con senza fino entro prima dopo tra fra durante',
  and: 'e ed o',
  but: 'ma perche bensi',
  instead: 'invece anziche al_posto',
  pronoun: 'io noi lui lei loro si ci che tutti tutte ogni',
  numbers: 'due tre quattro cinque sei sette otto nove dieci undici dodici',
  ordinals: 'primo secondo terzo quarto quinto',
};

const DUTCH: Words = {
  the: 'de het ons onze hun haar deze dit',
  a: 'een',
  is: 'is zijn bedraagt blijft vindt ligt staat zit',
  was: 'was waren',
  helper: 'heeft hebben wordt worden werd zal kan kunnen gaat gaan',
  not: 'niet geen nooit niet_meer niet_langer',
  of: 'van voor',
  at: 'in op om bij aan te',
  to: 'naar',
  from: 'vanaf uit',
  by: 'door',
  link: 'met zonder tot na per via tussen binnen sinds over als',
  and: 'en of',
  but: 'maar omdat want dus',
  instead: 'in_plaats',
  pronoun: 'ik wij we hij zij ze er zich dat die alle elke iedere',
  numbers: 'twee drie vier vijf zes zeven acht negen tien elf twaalf',
  ordinals: 'eerste tweede derde vierde vijfde',
};

/** By ISO 639-3 code. English is first, so that it wins a tie. */
export const LANGUAGES: Readonly<Record<string, Words>> = {
  eng: ENGLISH,
  deu: GERMAN,
  fra: FRENCH,
  spa: SPANISH,
  por: PORTUGUESE,
  ita: ITALIAN,
  nld: DUTCH,
};
