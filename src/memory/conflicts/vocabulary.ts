// Words in lower case without accents, English first. `_` joins the words of a phrase. Endings are stemmed away.

/** Words that say that something has changed, and not what. */
export const CHANGE = `now new change move update switch shift reschedule postpone push delay bring_forward brought forward
  raise rise rose risen increase decrease reduce cut lower drop extend shorten revise correct correction actually instead
  relocate migrate anymore slip bump rename went_up gone_up transferred handed reassign
  jetzt nun neu neuen geandert verschoben verlegt erhoht gesenkt umgezogen sofort
  maintenant desormais dorenavant nouveau nouvel nouvelle reporte deplace passe demenage avance plus
  ahora nuevo nueva cambiado cambio cambia aplazado trasladado traslada movido pasa
  agora novo nova mudou alterado adiado adiada passou mais
  ora adesso nuovo nuova cambiato spostato spostata rinviato rinviata piu
  nu nieuw voortaan gewijzigd verplaatst verzet verhuisd`;

/** After these comes what no longer holds. */
export const FORMER = `previously formerly originally earlier old former previous used_to replace supersede succeed
  ignore disregard bisher fruher alt ersetzt ancien ancienne auparavant remplace anterior antiguo antigua sustituye antigo
  substitui vecchio sostituisce oud vroeger vervangt`;

/** Words that carry no subject matter. */
export const LIGHT = `please kindly note fyi reminder heads_up hi hello hey thanks thank dear regards urgent important
  just still already currently current officially really only always usually normally exactly approximately around roughly
  very quite definitely apparently today going go get got take took take_place takes_place taking_place happen occur set
  plan schedule book confirm expect agree say said told tell hear heard know let make made come came put see
  effective immediately onwards future date time day amount total number detail figure standard regular usual
  back up out off down here then again sharp sure ok okay yes btw quick according latest stand fixed fall work following
  morning afternoon evening company everyone everybody
  bitte noch schon nur immer geplant termin datum nummer derzeit aktuell mehr
  merci toujours prevu prevue fixe fixee numero actuellement veuillez lieu
  favor siempre previsto prevista fecha ya celebra sempre data marcado marcada fissato fissata terra tiene_lugar
  graag nog altijd gepland plaats meer`;

/** Verbs of being somewhere. */
export const PLACING = `locate base held hold host keep kept store live sit situate stay park meet found headquartered
  sitzt wohnt situe habite ubicado ubicada vive localizado mora abita gevestigd woont`;

/** With these a text adds to what is known. */
export const ADDING = 'also too additional additionally extra as_well auch aussi tambien tambem anche ook';

/** One line is one meaning, named by its first word. */
export const SYNONYMS = `
own owner ownership lead led leader head manage manager run ran responsible responsibility in_charge handle oversee boss supervisor maintain maintainer chair look_after looks_after take_over took_over taken_over takes_over taking_over belong assigned contact point_of_contact leitet leiter leiterin leitung verantwortlich zustandig betreut ubernimmt ubernommen ansprechpartner ansprechpartnerin responsable dirige gere chef cheffe jefe jefa encarga encargado lidera responsavel responsabile gestisce guida leidt beheert verantwoordelijk eigenaar
bank iban account acct bank_account bank_details banking payee konto bankverbindung kontonummer compte rib bancaire cuenta bancaria bancario conta conto rekening rekeningnummer bankrekening
pay paid payment wire remit remittance settle transfer payable zahlen zahlung bezahlt uberweisen payer paye paiement virement pagar pago pagamento pagare pagato betalen betaling betaald
price cost fee charge rate pricing priced worth kostet kosten preis coute prix tarif cuesta precio custa preco costa prezzo kost prijs
start begin began begun kick_off kicks_off kickoff commence join beginnt startet commence debute empieza comienza comeca inizia begint
end finish expire expiry expiration terminate conclude lapse valid runs_out endet lauft termine finit termina acaba caduca scade finisce eindigt verloopt
due deadline cutoff submit submission frist fallig abgabe echeance limite plazo vence vencimiento prazo scadenza
launch release ship go_live goes_live going_live rollout roll_out lancement lanzamiento lancamento lancio lancering
meeting sync call session besprechung treffen reunion reuniao riunione vergadering overleg
offsite retreat away_day
office headquarters hq head_office premises buro bureau oficina escritorio ufficio kantoor
address adresse anschrift direccion endereco morada indirizzo adres
phone telephone tel mobile cell hotline telefon telefonnummer telefono telefone telefoon telefoonnummer
email e_mail mail inbox courriel correo
staff employee people person headcount worker employ member mitarbeiter mitarbeitende salarie empleado funcionario dipendenti medewerker
customer client kunde kunden cliente klant
supplier vendor provider lieferant anbieter fournisseur proveedor fornecedor fornitore leverancier
limit cap capped maximum max ceiling at_most allowance threshold exceed
minimum min at_least
holiday vacation pto annual_leave days_off time_off urlaub conge vacances vacaciones ferias ferie vakantie
contract agreement vertrag contrat contrato contratto
invoice bill rechnung facture factura fatura fattura factuur
password passcode passphrase passwort mot_de_passe contrasena senha wachtwoord
use using nutzen verwenden utilise utilisons usamos usa usiamo gebruiken
send sent deliver delivery arrive
buy bought purchase
retain retention
production prod
seat capacity fit
room saal raum salle sala zaal
floor level storey stock etage planta piso andar piano verdieping
standup stand_up
wifi wi_fi wlan
salary wage payroll payday gehalt salaire sueldo salario stipendio salaris`;

/** One line is one meaning, and after the bar its opposite. */
export const OPPOSITES = `
open geoffnet offen offnet ouvert ouverte ouvre abierto abierta abre aberto aberta aperto aperta apre geopend opent | close shut geschlossen schliesst ferme fermee cerrado cerrada cierra fechado fechada fecha chiuso chiusa chiude gesloten dicht sluit
allow permit welcome erlaubt durfen darf autorise permis permitido permitida permite consentito ammessi toegestaan mag mogen | forbid forbidden ban prohibit disallow bar off_limits verboten untersagt interdit prohibido prohibida proibido proibida vietato vietati verboden
require must need mandatory compulsory obligatory necessary have_to has_to pflicht verpflichtend erforderlich muss mussen obligatoire doit doivent obligatorio obligatoria debe deben obrigatorio obrigatoria obbligatorio obbligatoria verplicht moet moeten | optional voluntary waive freiwillig facultatif facultative opcional facoltativo facoltativa optioneel vrijwillig
approve approval accept sign_off signed_off sign-off grant authorise authorize genehmigt approuve accepte aprobado aprobada aprovado aprovada approvato approvata goedgekeurd | reject deny decline refuse turned_down veto abgelehnt rejete refuse rechazado rechazada rejeitado recusado respinto rifiutato afgewezen afgekeurd
enable active activate turned_on switched_on aktiviert activado ativado attivo | disable deactivate inactive turned_off switched_off suspend pause deaktiviert desactive desactivado desativado disattivato
include cover inclusive inklusive inclus incluye incluido inclui incluso inclusief | exclude exclusive
pass succeeded successful bestanden | fail
win won gewonnen | lose lost verloren
public offentlich publico | private confidential secret vertraulich
pay | outstanding overdue owe unpaid impaye impayee pendiente
online | offline
safe secure | dangerous vulnerable
complete done finished resolved | incomplete pending
available in_stock | sold_out out_of_stock
permanent | temporary
full_time | part_time
remote remotely virtual | onsite on_site in_person
above higher | below
profit profitable | loss`;

/** These deny the whole of what they are said of. */
export const ENDING = `cancel cancelled called_off scrap discontinue abolish stop stopped quit resign left ceased lifted
  abgesagt gestrichen annule annulee cancelado cancelada annullato annullata cancellato geannuleerd afgelast`;

/** One line holds words that name different things, however alike the rest of two sentences is. */
export const RIVALS = `
start end due launch
limit minimum
production staging test development sandbox
send receive
arrive depart
buy sell
net gross
next last
breakfast lunch dinner
weekday weekend
domestic international
internal external
junior senior
primary backup secondary`;

/** One line holds words of which one thing has only one. */
export const CHOICES = `
red green blue yellow orange purple black white grey pink teal
north south east west
spring summer autumn winter
economy business_class first_class
euro dollar pound franc yen eur usd gbp chf`;

/** A thing has one of each of these at a time. */
export const ATTRIBUTES = `password name codename title colour color supplier default status language currency address
  venue location branch theme tool platform database carrier auditor insurer region version code room floor bank role`;

/** Roles that one person holds at a time, besides those of `own`. */
export const OFFICES =
  'ceo cfo cto coo director president approver officer treasurer secretary admin sponsor organiser';

/** A number after one of these says which one is meant. */
export const NUMBERED = `invoice ticket order po issue bug case sprint phase pr request contract batch step tier incident
  ticket bestellung commande pedido ordine`;
