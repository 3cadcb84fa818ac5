"""Words of Hindi, Bangla and English text: tokens, stop words and stems."""

import unicodedata
from functools import cache, lru_cache

import regex
import Stemmer

# Python's own \w stops at every vowel sign.
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*")

_STOP = """
का की के को में से पर ने और या व एवं तथा तक भी ही तो न ना नहीं है हैं था थी थे थीं हो होता होती होते होगा होगी
होंगे होने हुआ हुई हुए हूं एक यह ये वह वे वो इस उस इन उन इसे उसे इन्हें उन्हें इसका इसकी इसके उसका उसकी उसके इनका
इनकी इनके उनका उनकी उनके इसमें उसमें इससे उससे उसने उन्होंने इन्होंने जो जिस जिन जिसे जिसका जिसकी जिसके जिसमें जिससे
कि क्योंकि लेकिन मगर परंतु किंतु बल्कि अगर यदि जब तब अब कब जहां वहां यहां वहीं कहां कैसे ऐसा ऐसी ऐसे जैसा जैसी जैसे
क्या क्यों कौन कोई किसी कुछ सब सभी हर मैं हम आप तुम मेरा मेरी मेरे हमारा हमारी हमारे अपना अपनी अपने लिए द्वारा साथ
बाद पहले बीच ओर तरह कर करना करने करता करती करते करें करेंगे किया किए दिया दी दिए दे देने लिया ली ले गया गई गए गयी
गये जा जाता जाती जाते जाने जाएगा जाएगी जाए रहा रही रहे सकता सकती सकते वाला वाली वाले कहा बताया बहुत फिर आदि दौरान
এ ও এই সেই ওই তা যে যা না নয় নেই কি কী কিন্তু এবং বা আর তবে তাই যদি জন্য থেকে সঙ্গে সাথে মধ্যে পর পরে আগে দিয়ে নিয়ে
করে করা করেন করতে করার করেছে করেছেন হয় হয়ে হবে হচ্ছে হয়েছে হলে হতে ছিল ছিলেন আছে রয়েছে তিনি তারা তাঁরা সে তার
তাঁর তাদের তাঁদের তাকে তাঁকে আমি আমরা আমার আমাদের এক একটি একটা এর এটি এটা এসব কোন কোনো বলেন বলে জানান আরও সব যায়
a an the and or but if of to in on at by for with from as is are was were be been being it its this
that these those he she they we you i his her their our your them him has have had do does did not
no will would can could may should said says also more than then there which who what when about
"""
_BANGLA_ENDING = regex.compile(r"(?<=..)(?:গুলোর|গুলো|গুলি|দের|েরা|টির|টি|টা|ের|কে|রা|তে|য়ে|য়|র|ে|ই|ও)$")
_INVISIBLE = str.maketrans("ँ", "ं", "\u200c\u200d")


def fold(word: str) -> str:
    """One spelling for what differs only in case, joiners, nukta or the kind of nasal sign."""
    bare = unicodedata.normalize("NFD", word.casefold()).translate(_INVISIBLE).replace("़", "")
    return unicodedata.normalize("NFC", bare)


STOP_WORDS = frozenset(map(fold, _STOP.split()))


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)


@lru_cache(maxsize=100_000)
def content_stem(word: str) -> str:
    """The stem of a word, or nothing for a stop word."""
    if (word := fold(word)) in STOP_WORDS or (len(word) < 2 and not word.isdigit()):
        return ""
    if "\u0980" <= word[0] <= "\u09ff":
        return _BANGLA_ENDING.sub("", word)
    stem = str(_stemmer("english" if word.isascii() else "hindi").stemWord(word))
    # Snowball cuts नेता and नाना alike down to one letter.
    return stem if len(stem) > 1 else word


def content_stems(text: str) -> list[str]:
    return [stem for word in WORD.findall(text) if (stem := content_stem(word))]
