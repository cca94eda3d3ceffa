/**
 * An English word of the vocabulary, then words of German, French, Spanish, Portuguese, Italian and Dutch that act like
 * it. They apply only to text that is not English, where "reporté" cannot be taken for "report".
 */
export const TRANSLATIONS = `
now jetzt nun sofort inzwischen kunftig maintenant desormais dorenavant ahora agora ora adesso ormai nu voortaan
new neu nouveau nouvel nouvelle nuevo novo nuovo nieuw
changed geandert verschoben verlegt vorverlegt erhoht gesenkt gekurzt umgezogen steigt sinkt gewechselt umgestiegen
changed gestiegen gesunken verlangert
changed change reporte deplace decale passe demenage avance augmente baisse finalement
changed cambiado cambio aplazado trasladado traslada movido mudado pasa pasado adelantado sube subido bajado
changed prorrogado prolonge prorogato verlengd trocou mudou alterado adiado passou antecipado transferido aumentou
changed subiu caiu
changed cambiato spostato rinviato anticipato slitta aumentato trasferito salito sceso
changed gewijzigd verplaatst verzet verhuisd verhuizing uitgesteld verhoogd verlaagd veranderd
previously bisher fruher alt ancien ancienne auparavant anterior antiguo antigo vecchio oud vroeger
replace ersetzt remplace sustituye sustituido substitui substituiu sostituisce sostituito vervangt vervangen
took_over ubernimmt ubernommen ubergeben repris reprend asume asumido assumiu assume subentra subentrato
took_over overgenomen overgedragen
please bitte noch schon nur immer geplant termin datum nummer derzeit aktuell mehr weiter merci toujours prevu fixe
please numero actuellement veuillez lieu plus favor siempre previsto fecha ya celebra sempre marcado fissato terra piu
please mais data tiene_lugar graag nog altijd gepland plaats meer
located tiendra tient sitzt wohnt situe habite ubicado vive localizado mora abita gevestigd woont
also auch aussi egalement tambien tambem anche ook
own leitet leiter leiterin leitung verantwortlich verantwortet zustandig betreut ansprechpartner ansprechpartnerin
own responsable dirige gere chef cheffe jefe encarga encargado lleva lidera gerente gerencia gestor cuida coordena
own referente occupe responsavel responsabile gestisce guida leidt beheer beheert verantwoordelijk eigenaar
bank konto bankverbindung kontonummer compte rib bancaire cuenta bancaria banco banque conta rekening rekeningnummer
pay zahlen zahlung bezahlt uberweisen payer paye paiement virement pagar pago pagamento pagare pagato betalen betaald
unpaid unbezahlt impaye pendiente onbetaald
costs kostet preis coute prix tarif cuesta precio custa preco costa prezzo kost prijs
starts beginnt startet commence debute empieza comienza comeca inizia begint
ends endet termine finit termina acaba caduca scade finisce eindigt verloopt
due frist fallig abgabe echeance limite plazo vence vencimiento prazo entregue scadenza uiterlijk spatestens
deliver lieferung liefert livraison livre livrera entrega consegna levering
launch lancement lanzamiento lancamento lancio lancering
meeting besprechung treffen reunion reuniao riunione vergadering overleg
office buro bureau oficina escritorio ufficio kantoor
address adresse anschrift direccion endereco morada indirizzo adres
phone telefon telefonnummer telefono telefoon telefoonnummer
email courriel correo
staff mitarbeiter mitarbeitende salarie empleado funcionario dipendenti medewerker
customer kunde cliente klant
supplier lieferant anbieter fournisseur proveedor fornecedor fornitore leverancier
holiday urlaub conge vacances vacaciones ferias vakantie
contract vertrag contrat contratto
invoice rechnung facture factura fatura fattura factuur
order bestellung commande pedido ordine
password passwort mot_de_passe contrasena senha wachtwoord
use nutzen verwenden utilise utilisons usamos usa usiamo gebruiken
room saal raum salle sala zaal
floor stock etage planta piso andar piano verdieping
salary gehalt salaire sueldo stipendio salaris
discount rabatt remise descuento desconto sconto korting
open geoffnet offen offnet ouvert ouvre abierto abre aberto aperto apre geopend opent
closed geschlossen schliesst ferme cerrado cierra fechado chiuso chiude gesloten dicht sluit
allowed erlaubt durfen darf autorise permis permitido permite consentito ammessi toegestaan mag mogen
forbidden verboten untersagt interdit prohibido proibido vietato verboden
required pflicht verpflichtend erforderlich muss mussen obligatoire doit doivent obligatorio debe deve obrigatorio
required obbligatorio verplicht moet moeten
optional freiwillig facultatif facultative opcional facoltativo optioneel vrijwillig
approved aprovou genehmigt approuve accepte aprobado aprovado approvato goedgekeurd
rejected abgelehnt rejete refuse rechazado rejeitado rejeitou recusou recusado respinto rifiutato afgewezen afgekeurd
enabled aktiv actif activo ativo actief aktiviert activado ativado attivo
disabled deaktiviert desactive desactivado desativado disattivato
included enthalten inbegriffen compris comprend compreso incluso inbegrepen inklusive inclus incluye incluido inclui
included inclusief
cancelled abgesagt gestrichen beendet gekundigt eingestellt abgeschafft annule supprime resilie cancelado suspendido
cancelled anulado cancelou eliminado encerrado annullato cancellato sospeso abolito geannuleerd afgelast stopgezet
cancelled opgezegd geschrapt`;
