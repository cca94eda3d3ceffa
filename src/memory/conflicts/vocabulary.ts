// English words in lower case. `_` joins the words of a phrase. Endings are stemmed away.

/** Words that say that something has changed, and not what. */
export const CHANGE = `now new newly change move update switch shifted reschedule postpone push delay bring_forward
  brought_forward raise rise rose risen increase decrease reduce cut lower drop extend shorten revise correct actually
  instead relocate migrate anymore slip bump rename went_up gone_up goes_up went_down gone_down different cut_over
  these_days nowadays this_time going_forward from_now amend adjust grew grown shrunk later earlier turns_out
  turned_out wrong mistake renegotiate defer trim slash passed_to rebook transferred double halve
  hike upgrade downgrade rehome renumber moving_forward with_effect disregard outdated`;

/** After these comes what no longer holds. */
export const FORMER = 'previously previous formerly former originally old used_to ditch replace supersede';

/** These say that one holder has given way to another. */
export const REPLACING = `replace supersede successor succeeds take_over took_over taken_over takes_over taking_over
  stepped_in steps_in handed hand_over reassign inherit swap appointed elected ditch taken_on handover`;

/** Words that carry no subject matter. */
export const LIGHT = `please kindly note fyi reminder heads_up hi hello hey thanks dear regards urgent important just
  still already currently officially really only always usually normally exactly approximately around roughly very
  quite definitely apparently today going go goes went get got take took take_place takes_place taking_place happen
  confirmed occur set plan schedule book confirm expect agree decide say said told tell hear heard know let make made
  come came gone put effective immediately onwards future date time day amount total number detail figure regular usual
  announce wrote gave give info what when how why if more enough able ask want period length size point up out off down
  here then again sharp sure ok okay yes btw quick scheme possible check according latest stand fall work works
  following company everyone everybody where yet fully completely entirely strictly permanently sole solo exclusively
  whole back once else continue`;

/** Verbs of being somewhere. */
export const PLACING =
  'locate based held hold hosted keep kept stored lives sit situate stay parked meets headquartered';

/** With these a text adds to what is known. */
export const ADDING = 'also too additional extra as_well again';

/** One line is one meaning, named by its first word. */
export const SYNONYMS = `
own owner ownership lead led leader head manage run ran responsible in_charge handle oversee boss supervisor
own organise organize maintains chair look_after looks_after belong assigned contact point_of_contact
bank iban bic routing_number sort_code account acct bank_account bank_details payee giro
pay paid payment wire remit remittance settle transfer payable
price cost fee charge rate worth fare
use
start begin began begun kick_off kicks_off kickoff commence join first_day
end finish expire expiry expiration conclude lapse valid runs_out runs_until runs_to shutdown
due deadline last_day cutoff hand_in submit submission
launch release ship go_live goes_live going_live rollout roll_out
meeting sync call session
offsite retreat away_day
office headquarters hq head_office premises
phone telephone tel line hotline
email e_mail mail inbox
staff employee people person headcount worker employ member
customer client
supplier vendor provider
limit cap maximum max ceiling at_most up_to allowance threshold exceed
minimum min at_least
holiday vacation pto annual_leave days_off time_off on_leave
contract agreement
invoice bill
budget spend
password passcode passphrase
send sent deliver delivery arrive
buy bought purchase
retain retention purge
travel trip journey
stock inventory
app application
repo repository
certificate cert
rent rental lease
role position vacancy job
shop store
website site homepage
training course
refund reimburse
meal food
warehouse depot
enter entrance entry
access see view visible
production prod
seat capacity fit
floor level storey
standup stand_up
all_hands town_hall townhall
wifi wi_fi wlan
salary earn wage payroll payday
documentation docs
pr pull_request pull_requests merge_request
carrier courier
discount rebate
guarantee promise commit
net after_tax
gross before_tax`;

/** One line is one meaning, and after the bar its opposite. */
export const OPPOSITES = `
open | close shut
allow permit welcome lets | forbid forbidden ban prohibit disallow barred off_limits
require must need mandatory compulsory obligatory necessary have_to has_to | optional skip voluntary waive
approve accept sign_off signed_off authorise authorize grant | reject deny decline refuse turned_down veto
enable going_ahead active turned_on switched_on | disable deactivate inactive turned_off switched_off suspend pause
include cover eligible entitled qualify inclusive | exclude ineligible exempt leaves_out left_out
pass succeeded successful | fail
win won | lose lost
public | private confidential secret
pay | outstanding overdue owe unpaid
online | offline
working operational | broken out_of_order out_of_service faulty
safe | dangerous
encrypt | plaintext plain_text cleartext
complete done resolved fixed | incomplete pending in_progress waiting_for awaiting
available in_stock | sold_out out_of_stock
permanent | temporary
full_time | part_time
remote virtual | onsite on_site in_person
profit | loss
lock | unlock
above | below
present attend | absent
filled occupied | vacant empty
automatic automated auto | manual
in_house | outsource
compliant comply | violate breach
on_track on_schedule | behind_schedule running_late
hiring recruiting | hiring_freeze`;

/** These deny the whole of what they are said of. */
export const ENDING = `cancel called_off scrap discontinue abolish stop quit resign left ceased lifted remove revoke
  withdraw withdrew withdrawn struck retire deprecate decommission abandon shut_down closed_down sunset shelve on_hold
  terminate fell_through fallen_through pulled_out backed_out stepped_down dismiss rescind phased_out forfeit churn
  axed halt walked_away void no_go dropped_out decided_against fell_apart`;

/** One line holds words that name different things, however alike the rest of two sentences is. */
export const RIVALS = `
start end
check_in check_out
limit minimum
production staging test development sandbox
arrive depart leaves
buy sell
net gross
next last
this_week next_week last_week
morning afternoon evening night
breakfast lunch dinner
weekday weekend
domestic international
junior senior
adult child children
work personal
primary backup secondary
before after
inbound outbound
import export
mobile desktop web`;

/** One line holds words of which one thing has only one. */
export const CHOICES = `
red green blue yellow orange purple black white grey pink teal
spring summer autumn winter
economy business_class
sea air rail
euro dollar pound franc yen eur usd gbp chf`;

/** A thing has one of each of these at a time. */
export const ATTRIBUTES = `password name codename title colour color supplier default status language currency address
  venue location branch theme tool platform database carrier auditor insurer region version code room floor bank role`;

/** Roles that one person holds at a time, besides those of `own`. */
export const OFFICES = `vp holder ceo cfo cto coo director president approver officer auditor treasurer secretary
  sponsor organiser on_call mentor counsel`;

/** A number after one of these says which one is meant. */
export const NUMBERED = 'invoice ticket order po issue bug case sprint phase pr request contract batch step tier week';
