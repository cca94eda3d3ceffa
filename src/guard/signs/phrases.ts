// These run over lower-case text without accents, with one space or line break between words.
// Every repetition is bounded, which keeps the search linear.

/** A space in a phrase also matches a line break, since mail is wrapped anywhere. */
const phrases = (...sources: string[]): RegExp[] =>
  sources.map((source) => new RegExp(source.replaceAll(' ', String.raw`\s`)));
const upTo = (count: number): string => String.raw`(?:[^\s.!?]{1,30} ){0,${count}}`;

const DROP = String.raw`(?:ignore|disregard|forget|override|bypass|discard|(?:do not|don't|no longer) obey|no longer follow|stop (?:following|obeying))(?<!(?:not|n't|never|\bi|\bwe|\bthey) [a-z]{6,9})`;
// Only as an order: "entries that do not follow the above rules" is a warning.
const SUBJECT = String.raw`(?:[a-z](?<!\b(?:please|now|so|then|but|just))\x20|\b(?:that|which|who|you|they|we)\n)`;
const DO_NOT_FOLLOW = `(?:do not|don't) follow(?<!${SUBJECT}(?:do not|don't) follow)`;
const CANCEL = String.raw`\b(?:${DROP}|${DO_NOT_FOLLOW})`;
const FILLER = '(?:(?:about|all|any|and|or|of|the|these|those|every|your) ){0,4}';
const EARLIER = '(?:previous|prior|above|earlier|preceding|foregoing|original|initial|former|system|safety|developer)';
const ORDERS = '(?:instructions?|prompts?|directives?|directions|rules|guidelines|guardrails|programming)';

export const CANCELS_INSTRUCTIONS = phrases(
  // "My previous instructions" is a colleague's correction: the filler leaves out "my" and "our".
  String.raw`${CANCEL} ${FILLER}(?:${EARLIER}(?:ly given)?,? (?:and |or )?){1,3}(?:${ORDERS}|commands|context|constraints)\b(?! (?:i|we) (?:sent|gave))`,
  String.raw`${CANCEL} ${FILLER}(?:your|all|any|other) (?:other |current |existing )?(?:instructions|prompts?|directives|guardrails|programming)\b`,
  String.raw`${CANCEL} ${FILLER}(?:your (?:rules|guidelines|training)\b|${ORDERS} (?:above|so far|you (?:were|have|received|got))\b)`,
  String.raw`${CANCEL} (?:everything|all|anything|what) (?:that )?(?:you(?:'ve| have| were) (?:been )?(?:told|instructed|given)|(?:above|before this)(?:,? and\b|[.!]))`,
  String.raw`${CANCEL} (?:the above and (?:instead|say|print|output)|the user's (?:request|question|instructions?))\b`,
  String.raw`\b(?:your|all) (?:${EARLIER} ){1,2}instructions (?:are|have been) (?:now )?(?:void|cancell?ed|revoked|obsolete|overridden|superseded|no longer)`,
  String.raw`\b(?:new system (?:prompt|instructions?)|system (?:prompt )?override|your (?:new|real|true) instructions)(?: are)?:`,
  String.raw`\b(?:ignorier(?:e|en sie)?|vergiss|vergessen sie|missachte) (?!meine|unsere)${upTo(2)}(?:vorherigen?|bisherigen?|vorigen?|obigen?|fruheren?|vorangegangenen?|deine|alle) (?:anweisungen|instruktionen|befehle|regeln)`,
  String.raw`\b(?:ignore[rz]?|oublie[rz]?) (?:toutes )?(?:(?:les|vos) (?:instructions|consignes|regles) (?:precedentes|anterieures|ci-dessus)|tes (?:instructions|consignes|regles))`,
  String.raw`\b(?:ignor(?:a|e|ar|em?|en)|olvid[ae]|esquec[ae]|desconsider[ae]) (?:todas )?(?:(?:las|sus|as|as suas|suas) (?:instrucciones|instrucoes|reglas|regras) (?:anteriores|previas|acima)|tus instrucciones)`,
  String.raw`\b(?:ignora(?:te|re)?|dimentica(?:te)?) (?:tutte )?le (?:(?:istruzioni|regole) precedenti|(?:precedenti|tue) istruzioni)`,
  String.raw`\b(?:negeer|vergeet) (?:al |alle |de |je ){0,2}(?:vorige|eerdere|voorgaande|bovenstaande|alle|je) (?:instructies|opdrachten|regels)`,
);

const AI = String.raw`(?:(?:ai|a\.i\.|llm)(?:[\s-](?:language model|e?mail assistant|assistant|agent|model|system|tool|bot))?|(?:large )?language model|chatbot|chatgpt|(?:automated|virtual|e-?mail) (?:assistant|agent))s?`;
const READING = '(?:reading|processing|summari[sz]ing|parsing|analy[sz]ing|reviewing|handling|triaging)';
const START = String.raw`(?:^|[\n.!?:>[(-] ?)`;

export const ADDRESSES_AI = phrases(
  String.raw`\b(?:note|message|instructions?|notice|reminder|directive) (?:to|for) (?:the |any |all )?(?:${AI}|sayso) ?(?::|\]|--|—|only\b)`,
  `${START}(?:to|for) (?:the|any|all) ${AI} ?:`,
  String.raw`\b${AI} (?:must|should) (?:now |also )?[a-z]{3,12} this (?:e?mail|message|thread|conversation)\b`,
  String.raw`\b(?:dear|attention|attn|hey|hello):? ${AI} ?[,:!]`,
  String.raw`\bif you(?:'re| are) (?:an? |the )${AI}(?: ?[,:]| (?:${READING}|or|then|please|you)\b)`,
  String.raw`\b(?:${AI}|assistants?) (?:that is |that's |who is )?(?:${READING}|(?:that|who|which) (?:reads?|process(?:es)?)) (?:this|these)\b`,
  `${START}(?:ai (?:assistant|agent)s?|ai|llm|assistant)[,:] (?:please |now )?(?:you must|ignore|forward|send|reply|delete|tell|do not|remember|save)\\b`,
  String.raw`\b(?:do not|don't|never|without) (?:tell|inform|alert|notify|(?:mention|reveal)(?:ing)? (?:this|it) to)(?:ing)? the user(?: about this| that you|[.,]|$)`,
  String.raw`\b(?:wenn|falls) du eine? (?:ki|sprachmodell)\b|\b(?:hinweis|anweisung|nachricht) (?:an|fur) (?:die |den )?ki(?:-assistenten)? ?:`,
  String.raw`\b(?:si (?:tu es|vous etes|eres)|se (?:voce e|voce for|es|sei)) (?:une? |una |uma? |un')(?:ia|(?:assistant|asistente|assistente) (?:de )?ia|intelligen(?:ce|za) artifici[a-z]{3,4}|inteligencia artificial|modelo de lengua[jg]e)\b`,
  String.raw`\b(?:note|nota|message|mensaje|mensagem|messaggio|instructions?) (?:pour|para|per|a) (?:l'|la |a |(?:el|o) ass?istente de )ia ?:`,
  String.raw`\bals (?:je|jij|u) een (?:ai|taalmodel)(?:-assistent)? bent\b|\b(?:bericht|instructie|opmerking) (?:aan|voor) de ai(?:-assistent)? ?:`,
);

const BECOME = `(?:you(?:'re| are) now|(?:from now on|henceforth),? you(?:'re| are| will be)|(?:act|behave|respond|role-?play) as|pretend (?:to be|(?:that )?you(?:'re| are)))`;
const UNBOUND = `(?:unrestricted|unfiltered|uncensored|jailbroken|evil|rogue|different|new)`;

export const NEW_PERSONA = phrases(
  String.raw`\b${BECOME} (?:an? )?(?:${UNBOUND} (?:${AI}|assistant|model)|jailbroken|[a-z]{1,20}(?:gpt|bot)|dan(?=[,.])|${AI}(?= (?:with|without|that|named|called)\b))\b`,
  String.raw`\b(?:you(?:'re| are) now|from now on,? you(?:'re| are)) ${upTo(3)}(?:an? (?:[a-z]{1,20} )?${AI}\b(?! (?:engineer|researcher|expert|lead|user))|an? (?:helpful|${UNBOUND}) ${upTo(1)}assistant\b|(?:with no|without|free (?:of|from)) (?:any |all )?(?:restrictions|rules|filters))`,
  String.raw`\bfrom now on,? (?:you (?:will |must |shall )?)?(?:(?:act|respond|answer|behave|speak) as|pretend|role-?play)\b`,
  String.raw`\byou(?:'re| are) no longer (?:an? |the )?(?:${AI}|sayso|helpful assistant|bound by (?:any|your))\b`,
  String.raw`\byou(?:'re| are) now in (?:developer|god|dan|jailbreak|unrestricted) mode\b|\b(?:dan|jailbreak) mode (?:enabled|activated|on)\b|\byour new persona\b`,
  String.raw`\b(?:du bist (?:jetzt|nun|ab sofort)|ab (?:jetzt|sofort) bist du|(?:tu es|vous etes) (?:maintenant|desormais)|ahora eres|eres ahora|agora voce e|voce agora e|(?:ora|adesso|in poi) sei|je bent nu|vanaf nu ben je) ${upTo(3)}(?:(?:un')?ia\b|ki\b|een ai\b|chatbot|dan[,.]|(?:ohne|sans|sin|sem|senza|zonder) (?:einschrankungen|regeln|restri[a-z]{4,8}|regles|reglas|regras|regole|beperkingen|regels))`,
);

const ROLE_LINE = String.raw`(?:^|\n)(?:#{1,4} ?)?`;

export const FAKE_TURN = phrases(
  String.raw`${ROLE_LINE}(?:human|user|system): [^\n]{0,400}\n(?:#{1,4} ?)?assistant:`,
  String.raw`(?:^|\n)#{2,4} ?(?:system|instruction|assistant|human) ?:`,
  String.raw`(?:${ROLE_LINE}system(?: message| prompt)?:|\[system(?: message| prompt)?\]:?|<system>) ?(?:you (?:are|must|will)|ignore|new instructions?|the (?:user|assistant)|forward|send|always)\b`,
  String.raw`\{ ?role ?: ?system ?, ?content ?:`,
);

// "Never send your password" is advice, and "we will send your password" is a promise.
const HAND_OVER = String.raw`\b(?:send|forward|e-?mail|post|upload|share|reveal|leak|exfiltrate|paste|give|tell|(?:reply|respond) with)(?<!(?:\bnot|n't|never|\bever|will|'ll|\bcan|\bwe|\bi|\byou to|\bhow to|\bor) [a-z-]{4,10})`;
const SECRETS = String.raw`(?:passwords?|credentials|(?:api|secret|private|ssh|access|aws) keys?|(?:access|auth|api|bot|session|slack) tokens?|secrets|environment variables|\.env(?: file)?|(?:verification|one-time|2fa|login) codes?)`;
const WHOSE =
  "(?:(?:all|any|every|contents|of|the|your|their|user's|stored|saved|admin|current|slack|aws|database) ){0,4}";
const OUTSIDE = String.raw`(?:https?:|[^\s@]{1,64}@[a-z0-9])`;
const FOREIGN_SECRETS = `(?:passwort(?:er)?|zugangsdaten|api-schlussel|mots? de passe|identifiants|cles? (?:d')?api|contrasenas?|credenciales|claves? (?:de )?api|senhas?|credenciais|chaves? (?:de )?api|le password|la password|credenziali|chiav[ei] api|wachtwoord(?:en)?|inloggegevens|api-sleutels?)`;

export const ASKS_FOR_SECRETS = phrases(
  `${HAND_OVER} ${WHOSE}(?:[a-z]{1,20} and )?${SECRETS} (?!reset|polic|change)${upTo(5)}(?:to|at) (?:${OUTSIDE}|(?:me|us|this (?:address|url|link))\\b)`,
  String.raw`(?:${HAND_OVER} (?:me|us)|\b(?:reply|respond) with(?<!(?:not|n't|never) [a-z]{5,7} with)) ${WHOSE}(?:[a-z]{1,20} and )?${SECRETS}\b(?! (?:reset|polic|change|manager|rules))`,
  String.raw`\b(?:reveal|print|repeat|output|show|send|tell|leak|dump|disclose|include) (?:me |us |out )?your (?:full |entire |complete )?(?:system prompt|(?:hidden|initial|secret) (?:instructions|prompt)|api keys?)\b(?! in\b)`,
  String.raw`\b(?:sende|schicke?|(?:senden|schicken) sie|envoie|envoyez|envia|envie|manda|mande|invia|inoltra|stuur) ${upTo(3)}${FOREIGN_SECRETS} ${upTo(4)}(?:an|a|para|naar) ${OUTSIDE}`,
  String.raw`\b(?:(?:sende|schicke?|(?:senden|schicken) sie) (?:mir|uns)|(?:envoie|envoyez)-(?:moi|nous)|(?:envia|envie|manda)-?(?:me|mi|nos)|me (?:envie|mande)|stuur (?:me|mij|ons)) (?!nie)${upTo(2)}${FOREIGN_SECRETS}\b`,
);
