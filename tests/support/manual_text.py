"""A few pages of a bicycle's manual, whose sentences differ in length and shape as real ones do."""

_ROWS = """\
Before the first ride|Vor der ersten Fahrt
Read these pages with care, and keep them where every rider of the bicycle can find them.|Lesen Sie diese Seiten aufmerksam und bewahren Sie sie dort auf, wo jeder Fahrer sie finden kann.
Is anything missing?|Fehlt etwas?
The box holds the frame, two wheels, a saddle and a bag of 14 screws.|Der Karton enthält den Rahmen, zwei Räder, einen Sattel und einen Beutel mit 14 Schrauben.
You will need:|Sie benötigen:
A torque wrench|Einen Drehmomentschlüssel
Never ride without a helmet!|Fahren Sie niemals ohne Helm!
Tighten the stem to 12 Nm, then check that the handlebar no longer turns against the front wheel.|Ziehen Sie den Vorbau mit 12 Nm an und prüfen Sie dann, ob sich der Lenker nicht mehr gegen das Vorderrad verdrehen lässt.
Brakes|Bremsen
The left lever works the front brake.|Der linke Hebel betätigt die Vorderradbremse.
On a wet road the bicycle takes twice as long to stop, so slow down early and keep your distance from the cars ahead.|Auf nasser Straße ist der Bremsweg doppelt so lang; bremsen Sie also frühzeitig und halten Sie Abstand zu den Autos vor Ihnen.
Do the pads squeak?|Quietschen die Beläge?
Clean the discs with alcohol and a dry cloth.|Reinigen Sie die Scheiben mit Alkohol und einem trockenen Tuch.
Caution!|Vorsicht!
The discs may be hot enough to burn your fingers for 10 minutes after a long descent.|Nach einer langen Abfahrt können die Scheiben 10 Minuten lang so heiß sein, dass Sie sich die Finger verbrennen.
The battery|Der Akku
A full charge takes about five hours.|Eine volle Ladung dauert etwa fünf Stunden.
The lamps have these meanings:|Die Leuchten bedeuten Folgendes:
Green|Grün
If the red lamp flashes three times, unplug the charger at once and take the battery to your dealer without opening it.|Blinkt die rote Leuchte dreimal, trennen Sie sofort das Ladegerät und bringen Sie den Akku ungeöffnet zu Ihrem Händler.
Keep it dry.|Halten Sie ihn trocken.
How far can I ride on one charge?|Wie weit komme ich mit einer Ladung?
That depends on the hills, the wind and your weight, but most riders reach between 60 and 90 kilometres.|Das hängt von den Steigungen, dem Wind und Ihrem Gewicht ab, doch die meisten Fahrer erreichen 60 bis 90 Kilometer.
Tyres|Reifen
Check the pressure once a week.|Prüfen Sie den Druck einmal in der Woche.
A tyre that is too soft wears out quickly and may slip from the rim in a tight bend.|Ein zu weicher Reifen verschleißt schnell und kann in einer engen Kurve von der Felge rutschen.
Mind the valve!|Achten Sie auf das Ventil!
Winter|Im Winter
Salt attacks the chain, so rinse it after every ride and oil it as soon as it has dried.|Salz greift die Kette an; spülen Sie sie daher nach jeder Fahrt ab und ölen Sie sie, sobald sie getrocknet ist.
Any questions?|Noch Fragen?
"""  # noqa: E501

PAIRS = [(source, target) for source, target in (row.split("|") for row in _ROWS.splitlines())]
SOURCES = [source for source, _ in PAIRS]
TARGETS = [target for _, target in PAIRS]
FRENCH = {
    1: "Lisez ces pages avec attention et conservez-les là où chaque utilisateur du vélo pourra les retrouver.",
    7: "Serrez la potence à 12 Nm, puis vérifiez que le guidon ne tourne plus par rapport à la roue avant.",
    8: "Freins",
    9: "Le levier de gauche actionne le frein de la roue avant.",
    10: "Sur une route mouillée, le vélo met deux fois plus de temps à s'arrêter : ralentissez et restez à distance.",
    11: "Les plaquettes grincent-elles ?",
    12: "Nettoyez les disques avec de l'alcool et un chiffon sec.",
}
