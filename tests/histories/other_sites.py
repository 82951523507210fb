"""The hand of `hands.py` as partypoker, 888, Winamax and iPoker write it.

Ann is all in for 20 and wins the main pot of 61, less a rake of 3. Bob wins the side pot of 60, and 10 is uncalled.
"""

PARTY = """\
Game #1001 starts.

#Game No : 1001
***** Hand History for Game 1001 *****
$1/$2 USD NL Texas Hold'em - Sunday, March 01, 20:00:00 EST 2026
Table Lyra (Real Money)
Seat 3 is the button
Total number of players : 5/6
Seat 6: Cy ( $50 USD )
Seat 1: Ann ( $20 USD )
Seat 2: Eve ( $0 USD )
Seat 3: Bob ( $200 USD )
Seat 4: Dee ( $100 USD )
Dee posts small blind [$1 USD].
Cy posts big blind [$2 USD].
** Dealing down cards **
Dealt to Bob [  Ks Kd ]
Ann is all-In  [$20 USD]
Bob calls [$20 USD]
Eve has left the table.
Dee folds
Cy calls [$18 USD]
** Dealing Flop ** [ 2c, 7d, 9h ]
Cy checks
Bob bets [$40 USD]
Cy is all-In  [$30 USD]
** Dealing Turn ** [ 3s ]
** Dealing River ** [ Jc ]
Bob shows [ Ks, Kd ]a pair of Kings.
Cy doesn't show [ Qs, Qd ]a pair of Queens.
Ann shows [ As, Ad ]a pair of Aces.
Bob wins $10 USD from the side pot 2 with a pair of Kings.
Bob wins $60 USD from the side pot 1 with a pair of Kings.
Ann wins $58 USD from the main pot with a pair of Aces.
"""

NEW_PARTY = """\
***** Hand History For Game 1001abc *****
1/2 Texas Holdem Game Table (NL) - Sun Mar 01 20:00:00 EST 2026
Table Lyra (Real Money) -- Seat 3 is the button
Total number of players : 4/6
Seat 1: Ann ($20)
Seat 3: Bob ($200)
Seat 4: Dee ($100)
Seat 6: Cy ($50)
Dee posts small blind (1)
Cy posts big blind (2)
** Dealing down cards **
Dealt to Bob [ Ks, Kd ]
Ann raises 20 to 20
Ann is all-In.
Bob calls (20)
Dee folds
Cy calls (18)
** Dealing Flop ** :  [ 2c, 7d, 9h ]
Cy checks
Bob bets (40)
Cy calls (30)
Cy is all-In.
Creating Main Pot with $ 58 with Ann
** Dealing Turn ** :  [ 3s ]
** Dealing River ** :  [ Jc ]
** Summary **
Main Pot: $58 Side Pot 1: $60 Rake: $3
Board: [ 2c, 7d, 9h, 3s, Jc ]
Ann balance $58, bet $20, collected $58, net +$38[ As, Ad ] [ a pair of aces -- As,Ad,Jc,9h,7d ]
Bob balance $210, bet $60, collected $70, net +$10[ Ks, Kd ] [ a pair of kings -- Ks,Kd,Jc,9h,7d ]
Dee balance $99, lost $1 (folded)
Cy balance $0, lost $50[ Qs, Qd ] [ a pair of queens -- Qs,Qd,Jc,9h,7d ]
"""

EIGHTS = """\
#Game No : 1001
***** 888poker Hand History for Game 1001 *****
$1/$2 Blinds No Limit Holdem - *** 01 03 2026 20:00:00
Table Lyra 6 Max (Real Money)
Seat 3 is the button
Total number of players : 4
Seat 1: Ann ( $20 )
Seat 3: Bob ( $200 )
Seat 4: Dee ( $100 )
Seat 6: Cy ( $50 )
Dee posts small blind [$1]
Cy posts big blind [$2]
** Dealing down cards **
Dealt to Bob [ Ks, Kd ]
Ann raises [$20]
Bob calls [$20]
Dee folds
Cy calls [$18]
** Dealing flop ** [ 2c, 7d, 9h ]
Cy checks
Bob bets [$40]
Cy calls [$30]
** Dealing turn ** [ 3s ]
** Dealing river ** [ Jc ]
** Summary **
Bob shows [ Ks, Kd ]
Cy mucks [ Qs, Qd ]
Ann shows [ As, Ad ]
Bob collected [ $60 ]
Ann collected [ $58 ]
"""

WINAMAX = """\
Winamax Poker - CashGame - HandId: #7-1001-9 - Holdem no limit ($1/$2) - 2026/03/01 20:00:00 UTC
Table: 'Lyra' 6-max (real money) Seat #3 is the button
Seat 1: Ann ($20)
Seat 3: Bob ($200)
Seat 4: Dee ($100)
Seat 6: Cy ($50)
*** ANTE/BLINDS ***
Dee posts small blind $1
Cy posts big blind $2
Dealt to Bob [Ks Kd]
*** PRE-FLOP ***
Ann raises $18 to $20 and is all-in
Bob calls $20
Dee folds
Cy calls $18
*** FLOP *** [2c 7d 9h]
Cy checks
Bob bets $40
Cy calls $30 and is all-in
*** TURN *** [2c 7d 9h][3s]
*** RIVER *** [2c 7d 9h 3s][Jc]
*** SHOW DOWN ***
Ann shows [As Ad] (One pair : Aces)
Bob shows [Ks Kd] (One pair : Kings)
Cy shows [Qs Qd] (One pair : Queens)
Ann collected $58 from main pot
Bob collected $70 from side pot 1
*** SUMMARY ***
Total pot $128 | Rake $3
Board: [2c 7d 9h 3s Jc]
Seat 1: Ann showed [As Ad] and won $58 with One pair : Aces
Seat 3: Bob (button) showed [Ks Kd] and won $70 with One pair : Kings
"""

IPOKER = """\
<?xml version="1.0" encoding="utf-8"?>
<session sessioncode="5">
<general>
<mode>real</mode>
<gametype>Holdem NL $1/$2</gametype>
<tablename>Lyra</tablename>
<currency>GBP</currency>
</general>
<game gamecode="1001">
<general>
<startdate>2026-03-01 20:00:00</startdate>
<players>
<player seat="1" name="Ann" chips="$20" dealer="0" win="$58" bet="$20"/>
<player seat="3" name="Bob" chips="$200" dealer="1" win="$70" bet="$60"/>
<player seat="4" name="Dee" chips="$100" dealer="0" win="$0" bet="$1"/>
<player seat="6" name="Cy" chips="$50" dealer="0" win="$0" bet="$50"/>
</players>
</general>
<round no="0">
<action no="2" player="Cy" type="2" sum="$2"/>
<action no="1" player="Dee" type="1" sum="$1"/>
</round>
<round no="1">
<cards type="Pocket" player="Ann">SA DA</cards>
<action no="3" player="Ann" type="7" sum="$20"/>
<cards type="Pocket" player="Cy">SQ DQ</cards>
<action no="6" player="Cy" type="3" sum="$18"/>
<cards type="Pocket" player="Bob">SK DK</cards>
<action no="4" player="Bob" type="3" sum="$20"/>
<cards type="Pocket" player="Dee">X X</cards>
<action no="5" player="Dee" type="0" sum="$0"/>
</round>
<round no="2">
<action no="7" player="Cy" type="4" sum="$0"/>
<action no="9" player="Cy" type="7" sum="$30"/>
<action no="8" player="Bob" type="5" sum="$40"/>
<cards type="Flop">C2 D7 H9</cards>
</round>
<round no="3">
<cards type="Turn" player="">S3</cards>
</round>
<round no="4">
<cards type="River" player="">CJ</cards>
</round>
</game>
</session>
"""

NEW_IPOKER = (
    IPOKER.replace("<mode>", "<client_version>24.1.1</client_version><mode>")
    .replace('win="$70"', 'win="$60"')
    .replace('win="$58"', 'win="$58" rakeamount="$3"')
)

SITES = {
    "party": PARTY,
    "new party": NEW_PARTY,
    "888": EIGHTS,
    "winamax": WINAMAX,
    "ipoker": IPOKER,
    "new ipoker": NEW_IPOKER,
}
