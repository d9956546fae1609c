"""Whole kinds of English words, through the plainest sentences."""

import pytest

PRESENT = {"tense": "present", "aspect": "simple", "voice": "active", "form": "sentence", "extras": False}
PAST = PRESENT | {"tense": "past"}
PASSIVE = PAST | {"voice": "passive"}
PLURALS = PRESENT | {"subject_number": "plural", "object_number": "plural"}


@pytest.mark.parametrize(
    ("svo", "options", "expected"),
    [
        ("heir,buy,unicorn", PAST, "An heir bought a unicorn."),
        ("FBI agent,find,x-ray", PAST, "An FBI agent found an x-ray."),
        ("scientist,gather,evidence", PRESENT, "A scientist gathers evidence."),
        ("tailor,sharpen,scissors", PASSIVE, "The scissors were sharpened by a tailor."),
        ("police,arrest,thief", PRESENT, "The police arrest a thief."),
        ("mouse,bite,goose", PLURALS, "Mice bite geese."),
        ("person,feed,sheep", PLURALS, "People feed sheep."),
        ("you,be,doctor", PRESENT, "You are a doctor."),
        ("sky,is,blue", PAST, "The sky was blue."),
        ("man,have,car", PRESENT | {"negated": True}, "A man does not have a car."),
        ("child,do,puzzle", PAST | {"form": "question"}, "Did a child do a puzzle?"),
        ("dogs,chased,cats", PRESENT, "Dogs chase cats."),
        ("bus,carry,glasses", PRESENT, "A bus carries glasses."),
        ("carpenter,saw,plank", PRESENT, "A carpenter saws a plank."),
        ("boy,saw,dog", PRESENT, "A boy sees a dog."),
        ("the gunman,wound,the officer", PRESENT, "The gunman wounds the officer."),
        ("he,routed,the call", PRESENT, "He routes the call."),
        ("she,skied", PRESENT, "She skis."),
        ("the farm,sell,poultry", PRESENT, "The farm sells poultry."),
        ("Alice,brush,teeth", PRESENT, "Alice brushes her teeth."),
        ("Dog,Chase,Cat", PRESENT, "A dog chases a cat."),
        ("me,help,he", PRESENT, "I help him."),
        ("they,help,me", PRESENT | {"voice": "passive"}, "I am helped by them."),
        ("she,pick up,it", PAST, "She picked it up."),
        ("man,pick up,box", PASSIVE, "A box was picked up by a man."),
        ("cat,sit on,teddy bear", PAST, "A cat sat on a teddy bear."),
        ("cup,on,table", PRESENT, "A cup is on a table."),
        ("man,wearing,red hat", PRESENT, "A man wears a red hat."),
        ("two dogs,next to,car", PRESENT, "Two dogs are next to a car."),
        ("table,made of,wood", PRESENT, "A table is made of wood."),
        ("bowl,full of,fruit", PRESENT, "A bowl is full of fruit."),
        ("zebra,flick,tail", PRESENT, "A zebra flicks its tail."),
        ("girl,hug,mother", PAST, "A girl hugged her mother."),
        ("baby,wake up", PAST, "A baby woke up."),
        ("wug,blick,dax", PLURALS | {"aspect": "perfect"}, "Wugs have blicked daxes."),
        ("baker's dog,eat,crème brûlée", PAST, "The baker's dog ate a crème brûlée."),
        ("cat and dog,share,bowl of milk", PRESENT, "A cat and a dog share a bowl of milk."),
        ("Ann,run,shop", PASSIVE, "A shop was run by Ann."),
        ("station,broadcast,news", PAST, "The station broadcast news."),
        ("casino,host,lecture", PLURALS, "Casinos host lectures."),
        ("Ann,drive,own car", PAST, "Ann drove her own car."),
        ("iPhone,show,null", PLURALS, "iPhones show nulls."),
    ],
)
def test_the_plain_sentence_is_among_the_first(generator, svo, options, expected):
    assert expected in [sentence.text for sentence in generator.generate(svo, n=6, **options)]


@pytest.mark.parametrize(
    ("svo", "forbidden"),
    [
        ("dog,eat,bread", ["a bread", "breads", "hot dog"]),
        ("clerk,provide,information", ["an information", "informations"]),
        ("man,carry,luggage", ["a luggage", "luggages"]),
        ("predator,hunt,prey", ["a prey", "who"]),
        ("leaf,contain,chlorophyll", ["a chlorophyll"]),
        ("war,threaten,mankind", ["the mankind", "a mankind"]),
        ("hunters,follow,2 bison", ["bisons"]),
        ("man,play,tennis", ["a tennis.", "the tennis."]),
        ("woman,own,horse", ["is owning", "are owning", "been owning", "be owning"]),
        ("kitchen,have,stove", ["is having", "had by"]),
        ("people,read,menu", ["a people", "peoples", "persons"]),
        ("man,pick up,box", ["uped", "upping"]),
        ("sailor,iron,pant", ["a pant ", "a pant."]),
        ("tailor,use,scissor", ["a scissor", "scissor."]),
        ("insurer,deny,claim", ["denies claim.", "denied claim."]),
        ("toothpaste,on,brush", ["a toothpaste"]),
        ("he,eat,apple", ["he eating", "by he", "him eat"]),
    ],
)
def test_a_wrong_form_never_appears(generator, svo, forbidden):
    texts = [sentence.text.lower() for sentence in generator.generate(svo, n=200)]
    assert not [text for text in texts for phrase in forbidden if phrase in text]
