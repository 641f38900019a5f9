"""What is known of each word apart from its context, as bits."""

(
    CHINESE,
    LONE,  # of one character
    LONG,  # of three or more, or a letter and a Chinese one: A区
    FAMILIAR,  # common in the dictionary or in the corpus, and so surely a word
    COMMON,  # very much so, in the dictionary
    FILLER,
    NEGATION,
    ENDING,
    SUFFIX,
    HOLDS_FILLER,  # its first or last character is one
    ENDS_AS_A_NAME,  # its last character is an ending, or its last two are
    ENDS_AS_AN_ADDRESS,  # as a district or a road does
    STARTS_AS_A_SUFFIX,  # or as an ending
    SURNAME,
    NAMELIKE,  # a surname and two more characters, or two or more and an ending
    CONNECTOR,
    OPENING_QUOTE,
    CLOSING_QUOTE,
    MARKUP_SIGN,  # all markup has one
    FULL_STOP,
    LEAD_IN,  # a term often follows it
) = (1 << bit for bit in range(21))
