"""One module of words for each language that sayso reads. `sayso.claims.lexicon` describes their tables."""

# The commonest little words tell the languages of one script apart.
LATIN = {
    "en": "the and is are to of with that this it for was have has not you i be now all from will which been were",
    "es": """sin un la hice el los las del que y una con por para se es está están ha he han fue pero todos todas ya
        ahora al lo en""",
    "pt": """sem fiz nenhum o os do da dos das que uma um com para não está estão foi foram em na é mas todos já agora
        ao você eu""",
    "fr": """sans aucune n'ai la le les des du et une un est sont dans pour pas avec que qui été j'ai je sur tous mais
        au aux vous ont à""",
    "de": """als keine kein einen der die das und ist sind nicht ich habe wurde wurden mit für ein eine den dem auf zu
        alle jetzt im von""",
}
# Close neighbours that sayso does not read, listed so that they are not taken for one that it does.
UNREAD_LATIN = (
    "il di che è sono ho non per gli della nel tutti stato stati ora anche questo",  # Italian
    "het een van zijn ik heb niet voor alle naar ook nu geslaagd dat wordt",  # Dutch
    "och att är jag har inte för alla på det som og er jeg ikke til",  # Swedish, Danish, Norwegian
    "yang dan saya telah sudah semua untuk dengan tidak ini dari",  # Indonesian
    "się nie jest są wszystkie oraz został zostały jsem jsou všechny",  # Polish, Czech
    "ve bir için tüm bu ile değil başarıyla",  # Turkish
    "và đã các của tôi không được tất cả",  # Vietnamese
)
