"""What laboratories call things, in English, German and Chinese.

Each pattern is searched for in `words(name)`: the name in lower case, without its unit or punctuation.
"""

import re
import unicodedata
from functools import lru_cache

NO_VALUE = frozenset(
    r"- -- --- / \ ? ?? . x × n/a n.a. n.a na nan null nil n.d. n.d k.a. 无 未测 缺失 missing unknown <na> nat".split()  # noqa: SIM905
)
RUNOUT_WORDS = (
    r"\brun[ -]?outs?\b|\bran out|censor\w*|\bsurviv\w*|\bsuspen\w*|\bun(?:broken|failed)|\bintact|\bstopped"
    r"|\b(?:no|not|non|without|did ?n.?t)[ -]?(?:fatigue )?(?:fail|break|broke|fractur|ruptur)\w*|discontinued"
    r"|durchl(?:ä|ae|a)uf\w*|\b(?:kein|ohne|nicht) (?:bruch|gebrochen|versag\w*)|ungebrochen|überlebt"
    r"|[未没不无]有?(?:发生)?(?:疲劳)?(?:破坏|断裂?|失效)|越出|溢出|截尾|删失"
)
FAILURE_WORDS = r"\bfail|\bbroke|\bbreak|fractur|ruptur|bruch|gebrochen|versag|破坏|断|失效"

_STRESS_UNIT = r"[kmg]?pa|[km]?n/[cm]?m\^?2|n mm-2|[kp]si"
_LOAD_UNIT = rf"{_STRESS_UNIT}|[km]n|kgf|lbf?|kips?|[μu][εɛe]|μm/m|micro ?strains?"
_UNIT = re.compile(
    rf"{_LOAD_UNIT}|[%‰]|(?:vol|wt|m)\.?[ -]?%|k?hz|1/s|[μunmck]m(?:\^?[23])?|[kμm]?g(?:/(?:[cd]?m\^?3|l))?|°[cf]?|ppm"
    r"|deg ?c?|days?|tage?|天|hours?|hrs?|sec|years?|k?n ?m|(?:kilo|mega|k|m)?cycles?|lastwechsel|lw|zyklen|[万千]?次"
)
_SHORT_UNITS = frozenset(["d", "h", "s", "m", "min", "N", "K", "in"])  # these are names as often as units
_SAME_UNITS = {
    "n/mm2": "mpa",
    "day": "d",
    "tag": "d",
    "tage": "d",
    "天": "d",
    "1/": "hz",
    "hour": "h",
    "hr": "h",
}
_SAME_UNITS |= dict.fromkeys(["μɛ", "μe", "ue", "μm/m", "microstrain"], "με")
_SCALE = re.compile(
    r"(?:in )?(?:[×x*] ?)?(?:10\^?\d|1e\+?0?\d|1[,. ]?000(?:[,. ]?000)?|mio\.?|millions?|thousands?)(?: \w+)?"
)
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_UNIT_SUFFIX = re.compile(r"(?:\s*[/,]\s*|_|\s+in\s+|\s+)(n/mm\^?2|kg/m\^?3|[^\s/_,]+)$", re.IGNORECASE)


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives))


_SYMBOL = r"(?:s|σ|sigma|sig|f|p|ε|eps|τ)"
_LOADED = r"(?:stress(?:es)?|strain|load|force)"
_PLAIN = r"(?:applied|nominal|initial|cyclic|fatigue|test|tensile|compressive|flexural|bending|axial|pseudo)"

LIFE = _pattern(
    r"cycles?\b|\bk?cyc\b|\blife(?:time)?\b|\blives\b|repetitions|reversals|load applications|^(?:l[ogn]+ ?(?:10)? ?)?2? ?n ?f\b",
    r"^l(?:og|g|n) ?(?:10)? ?n\b|^n (?:fail\w*|exp|test|u|b)$|lastspiel|schwingspiel|lastwechsel|zyklen|lebensdauer",
    r"寿命|循环次数|循环数|疲劳次数|破坏次数|加载次数|作用次数|周次|^次数$",
)
NOT_A_LIFE = _pattern(
    r"freez|thaw|frost|\bf t\b|\bwet|\bdry|thermal|heating|\bpre ?(?:load|fatigue|cycl)|\bper\b|frequen|\brate\b",
    r"(?:\bat|after|first|initial) .*cycle|modulus|stiffness|冻融|干湿",
)
DERIVED = _pattern(
    r"predict|\bcalc|\bpred\b|\bfit(?:ted)?\b|estimat|\bmean\b|average|\bavg\b|median|\bstd\b|\blimit|target|planned",
    r"initiat|first crack|berechn|mittel|grenz|预测|计算|平均|拟合",
)
OUR_RESULTS = _pattern(r"^(?:predicted|p\d\d|outside range)$")
DURATION = _pattern(
    r"time to fail|test (?:duration|time)|^duration$|versuchsdauer|prüfdauer|laufzeit|试验时[间长]"
)
PROBABILITY = _pattern(
    r"probabilit|\bprob\b|reliability|\brank\b|wahrscheinlichkeit|概率|可靠度|存活率|保证率"
)
RANK_SYMBOL = _pattern(r"^(?:p ?[fsr]?|i|order|f n)$")

LEVEL = _pattern(
    r"(?:stress|load(?:ing)?) ?levels?|stress (?:to )?strength|(?:normali[sz]ed|relative) (?:max\w* )?stress",
    rf"^s ?(?:c )?(?:max|o)?$|^{_SYMBOL} ?max (?:f ?\w{{0,3}}|p ?u\w*)$|(?:spannungs|last|beanspruchungs)(?:niveau|grad|horizont)",
    r"bezogene ober|应力水平|荷载水平|应力等级|应力强度比",
)
SAYS_LEVEL = _pattern(r"level|niveau|水平")
MAXIMUM = _pattern(
    rf"\b(?:max(?:imum|imal)?|peak|upper) ?(?:{_PLAIN} )*{_LOADED}|{_LOADED} (?:level )?max|\b{_SYMBOL} ?(?:c )?max\b",
    r"^(?:σ|sigma) ?o$|ober(?:spannung|last)|max\w* (?:spannung|last|kraft)|(?:最大|上限|峰值)(?:应力|荷载|应变)|(?:应力|荷载)上限",
)
MINIMUM = _pattern(
    rf"\b(?:min(?:imum|imal)?|lower) ?(?:{_PLAIN} )*{_LOADED}|{_LOADED} (?:level )?min|\b{_SYMBOL} ?(?:c )?min\b",
    r"^(?:s|σ|sigma) ?u$|unter(?:spannung|last)|min\w* (?:spannung|last|kraft)|(?:最小|下限)(?:应力|荷载|应变)|(?:应力|荷载)下限",
)
RATIO = _pattern(
    r"^r(?: ?(?:ratio|value|wert))?$|(?:stress|load(?:ing)?|cycle) ?ratio|min (?:\w+ )?\w*max$",
    r"(?:spannungs|last)verh(?:ä|ae|a)ltnis|应力比|荷载比|循环特[征性]",
)
AMPLITUDE = _pattern(
    rf"amplitude|{_LOADED} (?:range|amp)|alternating stress|^(?:δ|delta|d) ?(?:s|σ|sigma|ε)$|^(?:s|σ|sigma|ε) ?(?:a|amp|range)$",
    r"schwingbreite|应[力变]幅|应[力变]范围",
)
MEAN_STRESS = _pattern(
    rf"mean {_LOADED}|{_LOADED} mean|^(?:s|σ|sigma) ?(?:m|mean)$|mittel(?:spannung|last)|平均应力"
)
STRESS = _pattern(
    rf"^(?:{_PLAIN} )*(?:{_LOADED}|micro ?strain|pstress)(?: (?:s|σ|ε|p|f))?$|^(?:σ|sigma|ε|mpa|ksi)$",
    r"^(?:spannung|dehnung|beanspruchung|belastung)(?: [sσ])?$|^(?:应力|应变|荷载)(?: ?[sσ])?$",
)
LEVEL_NUMBER = _pattern(r"(?:stress|load|level) (?:\w+ )?(?:cluster|number|no|nr|index|id)\b")
LOADED = _pattern(
    rf"^(?!.*(?:strength|yield|ultimate|residual|confin|lateral|pre ?stress|static)).*(?:{_LOADED}|spannung|应[力变])"
)
NOT_A_STRESS = _pattern(
    r"temp|poro|pore|void|\bage\b|frequen|content|dosage|water|\bw [cb]\b|diameter|size|strength|孔|温度|频率|掺量"
)
LOAD_UNIT = _pattern(rf"^(?:{_LOAD_UNIT}|n mm2)$")

RUNOUT = _pattern(RUNOUT_WORDS, r"^(?:is ?runout|ro|dl|cens)$")
FAILED = _pattern(
    r"^(?:is |has |specimen )?(?:fail(?:ed|ure)?|broken?|fractured?|event|bruch|gebrochen|versag\w+)(?: flag)?$|^(?:是否)?(?:破坏|断裂|失效)$"
)
STATUS = _pattern(r"status|\bstate\b|outcome|^(?:test )?result$|\bflag\b|ergebnis|状态|结果")
OUTCOME = _pattern(
    r"(?:fail\w*|fracture) (?:mode|type|location|pattern)|(?:mode|type) of fail|versagensart|bruch(?:art|bild)|破坏(?:模式|形[式态])"
)

IDENTIFIER = _pattern(
    r"^(?:\w+ ){0,2}(?:id|no|nr|num)$|^(?:index|idx|serial|\w* ?row|rownames|s n|#)$",
    r"^(?:specimen|sample|test|beam|serial|run|row) ?(?:number|name|label|code|id|no)|(?:proben|versuchs|prüfkörper) ?n(?:umme)?r|编号|序号|试[件样]号",
)
SPECIMEN = _pattern(
    r"^(?:specimen|sample|test|beam|run|number|name|label|code|probe|prüfkörper|versuch|nummer|试[件样])$"
)
REMARK = _pattern(
    r"comment|remark|\bnotes?\b|\bdoi\b|\burl\b|\bdate\b|timestamp|operator|technician|tested by|\byear (?:publ|of publ)|publi\w+ year",
    r"bemerkung|kommentar|anmerkung|datum|prüfer|备注|说明|日期",
)
DATE = _pattern(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d{4}/\d\d?/\d\d?")
GROUP = _pattern(
    r"^(?:first |data |test |testing |cast\w* |concrete )?(?:authors?|references?|refs?|stud(?:y|ies)|source|paper|researchers?|batch|lab"
    r"|laboratory|series|group|campaign|publication|literature)(?: (?:id|no|nr|name|number|s))?$",
    r"^(?:autor(?:en)?|quelle|forscher|charge|(?:versuchs)?(?:serie|reihe)|labor|literatur|studie)$|文献|来源|作者|批次|组别",
)
MIX = _pattern(r"^(?:concrete )?mix(?:ture)?(?: (?:id|no|nr|name|number|code))?$|^mischung|配合比编号")
MEASURED = _pattern(
    r"^(?:y|target|output|response)$|\w (?:test|exp)$|bond st(?:rength|ress)|deflection|durchbiegung|verbundspannung|挠度|粘结[强应]"
)
STRENGTH = _pattern(r"strength|festigkeit|强度")
SUMMARY = _pattern(
    r"^(?:mean|average|avg|median|sum|total|std|st ?dev|sd|standard deviation|cov|c o v|variance|count|min|max|minimum|maximum"
    r"|mittel(?:wert)?|standardabweichung|summe|平均值?|均值|标准差|变异系数|合计|最[大小]值)(?: (?:value|dev|deviation|life|n|log n))?$"
)


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def is_unit(text: str, beside_number: bool = False) -> bool:
    return bool(_UNIT.fullmatch(normal(text))) or (beside_number and text in _SHORT_UNITS)


def unit_key(unit: str) -> str:
    """One spelling for a unit's many."""
    spelt = re.sub(r"[\s^°]|^deg|s$", "", normal(unit)) or "s"
    return _SAME_UNITS.get(spelt, spelt)


def fits_unit_row(text: str) -> bool:
    """Whether a heading could be its column's unit."""
    spelt = normal(text)
    return bool(
        is_unit(text, True) or spelt in NO_VALUE or _BRACKETED.fullmatch(spelt) or _SCALE.fullmatch(spelt)
    )


@lru_cache(maxsize=4096)
def split_unit(name: str) -> tuple[str, str]:
    """`Smax (MPa)`, `Smax/MPa` and `Smax_MPa` are all `Smax` and `MPa`."""
    name = unicodedata.normalize("NFKC", name)
    for match in reversed(list(_BRACKETED.finditer(name))):
        if (
            fits_unit_row(inner := match[1].strip())
            and normal(inner) != "n"
            and name[: match.start()].strip()
        ):
            return (name[: match.start()] + name[match.end() :]).strip(), "" if inner in NO_VALUE else inner
    if (match := _UNIT_SUFFIX.search(name)) and is_unit(match[1]) and not LIFE.search(normal(match[1])):
        return (name[: match.start()], match[1]) if match.start() else (name, "")
    return name, ""


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", split_unit(name)[0])
    return " ".join(re.findall(r"[^\W_]+|#", normal(spaced)))


def says(pattern: re.Pattern[str], name: str) -> bool:
    """Whether the name fits, with or without what it has in brackets."""
    return any(pattern.search(words(each)) for each in (name, _BRACKETED.sub(" ", name)))


def matching(name: str, names: list[str] | tuple[str, ...]) -> list[int]:
    """Where a name stands among others: as written, else in any letter case, else without punctuation or unit."""
    for spell in (
        str,
        normal,
        lambda text: re.sub(r"[\W_]", "", normal(text)),
        lambda text: words(text).replace(" ", ""),
    ):
        if (wanted := spell(name)) and (
            found := [at for at, each in enumerate(names) if spell(each) == wanted]
        ):
            return found
    return []
