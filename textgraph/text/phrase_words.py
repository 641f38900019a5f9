"""Words that may help to classify a text, and so are no stop words, but that a key phrase drops or must keep."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat

import numpy as np

from textgraph.text import marks
from textgraph.text.markup import SIGNS
from textgraph.text.tokens import Tokens

# The single characters also show that a word the segmenter guessed, such as 全是 or 找人来, is none.
_CHINESE = """
的 了 着 过 吗 呢 吧 啊 呀 我 你 他 她 这 那 是 有 在 要 会 也 都 就 还 又 再 很 太 去 来 到 把 被 给 个 仍 请 想 说
得 已 能 或 将 从 让 对 但 却 与 及 啥 哪 别 咱 俺 旁 内 还有 时候 才能 图文 组图
麻烦 赶紧 尽快 听说 据说 觉得 感觉 知道 看到 希望 请求 恳请 恳求 要求 建议 强烈建议 强烈要求 反映 咨询 询问 投诉 举报
问题 情况 事情 事宜 相关 是不是 有没有 能不能 可不可以 要不要 会不会 何时能 什么样 怎么回事 真的 真是 实在 其实 好像
哈哈 哈哈哈 呵呵 嘻嘻 感谢 尊敬 多谢 转发 回复 得到 存在 出现 导致 造成 成为 属于 涉嫌 急需 回来 起来 出来 容易
该不该 怎样才能 可否 来自 变成 考虑 严重
采用 提出 表明 发现 介绍 探讨 阐述 论述 给出 认为 显示 包括 结果 结论 目的 主要 不同 重要
"""
_ENGLISH = """
hi hello hey dear thank sorry ok okay yes yeah oh lol pls plz really actually maybe perhaps quite rather almost
thing things stuff lot lots way ways kind everything nothing everyone somebody today yesterday tomorrow ago
well better best able unable possible likely available due various different certain particular important
new novel recent previous existing current main first second third last next four five six seven eight nine ten
like including according regarding following given based called known made shown found taken seen done
paper article author authors result results example examples et al vs instead whereas hence moreover furthermore
see saw go goes going went gone come comes came say saying tell told know knows think thought try trying tried
getting making taking took gave became become becomes gives give make makes take takes find finds keep keeps let lets
applies apply applied identify identifies rely relies discuss discusses discussed focuses addresses
"""
_VERBS = """
achieve allow appear argue ask assume cause compare consider consist contain create define demonstrate depend derive
describe determine develop enable ensure establish evaluate examine exist explain explore help illustrate improve
include indicate introduce investigate involve look need obtain occur offer outline perform present produce propose
prove provide reduce remain represent require reveal seem show solve
suggest want yield
"""
_INFLECTED = [form for verb in _VERBS.split() for form in (verb, f"{verb}s", f"{verb.removesuffix('e')}ed")]

_NEGATIONS = """
不 没 无 未 勿 没有 不是 不能 不会 不要 不可 不得 不予 不再 不够
不太 不怎么 并不 并非 并未 从不 从未 从没 尚未 未能 未经
毫无 毫不 绝不 无法 没法 无人 没人 难以 得不到 拒不 暂不 永不 从来不 还没 还没有 仍未 尚无
not no never nor neither without nobody cannot can't don't doesn't didn't isn't aren't wasn't weren't won't
wouldn't couldn't shouldn't hasn't haven't hadn't
"""
_ENDINGS = """
小区 社区 街道 大道 东路 西路 南路 北路 中路 广场 大厦 公寓 花园 公园 家园 山庄 新城 新村 世家 国际 市场 超市 酒店 公司
有限公司 集团 控股 银行 医院 学校 学院 大学 中学 小学 幼儿园 公馆 号楼 号线 中心 大桥 附小 合作社
一期 二期 三期 四期 人民法院 股份有限公司 有限责任公司
省 市 区 县 镇 乡 村 路 街 巷 桥 苑 园 城 府 湾 郡 庭 湖 门 轩 阁
"""
_SUFFIXES = """
者 员 人 师 生 族 商 费 税 价 款 金 额 率 量 度 值 性 化 型 式 法 学 论 观 制 权 证 卡 单 表 号 码 期 日 感 味 声 病
症 药 器 机 仪 车 船 窗 灯 管 线 网 板 箱 桶 盖 井 池 口 点 站 厂 场 店 馆 房 楼 室 所 局 部 队 组 群 班 课 赛 股
业 品 物 油 气 剂 液 酸 素 体 层 面 膜 壳 皮 叶 图 库 源 力 波 流 系 类 界
"""
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范"
    "廖贾夏韦傅邹孟熊秦邱尹薛闫段雷侯史陶黎贺顾毛郝龚邵钱严覃戴莫孔汤"
)
_SIGNS = {
    marks.ENDS_AS_AN_ADDRESS: "省市区县镇乡村路街道线",
    marks.CONNECTOR: "-.&",
    marks.OPENING_QUOTE: '《“"「',
    marks.CLOSING_QUOTE: '》”"」',
    marks.MARKUP_SIGN: SIGNS,
    marks.FULL_STOP: ".。!?",
    marks.LEAD_IN: '的、和与及对《“"',
}


@dataclass
class PhraseWords:
    """A model saves its own, so that longer lists cannot change its answers."""

    fillers: list[str] = field(default_factory=lambda: sorted({*_CHINESE.split(), *_ENGLISH.split(), *_INFLECTED}))
    negations: list[str] = field(default_factory=_NEGATIONS.split)
    endings: list[str] = field(default_factory=_ENDINGS.split)  # of the names of places and organisations
    suffixes: list[str] = field(default_factory=_SUFFIXES.split)  # that make a noun of the word before
    surnames: str = _SURNAMES

    def mark(self, tokens: Tokens) -> np.ndarray:
        """Return the `marks` of each of `tokens.words`, but for FAMILIAR and COMMON."""
        words, spellings = tokens.words, tokens.spellings
        found = np.fromiter(map(self._marks.get, words, repeat(0)), np.int32, len(words))
        found |= spellings.chinese * marks.CHINESE | (spellings.lengths == 1) * marks.LONE
        found |= ((spellings.lengths >= 3) | spellings.chinese & (spellings.first < 0x80)) * marks.LONG
        if spellings.chinese.any():
            first, last = (
                self._character_marks.take(codes.view(np.int64), mode="clip")
                for codes in (spellings.first, spellings.last)
            )
            found |= ((first | last) & marks.FILLER > 0) * marks.HOLDS_FILLER
            place, long = last & marks.ENDING > 0, np.flatnonzero(spellings.chinese & (spellings.lengths >= 3))
            place[long] |= (
                np.array([self._marks.get(words[at][-2:], 0) for at in long.tolist()], int) & marks.ENDING > 0
            )
            found |= place * marks.ENDS_AS_A_NAME | last & marks.ENDS_AS_AN_ADDRESS
            found |= (first & (marks.ENDING | marks.SUFFIX) > 0) * marks.STARTS_AS_A_SUFFIX
            personal = first & marks.SURNAME > 0
            found |= (personal & (spellings.lengths == 3) | place & (spellings.lengths >= 3)) * marks.NAMELIKE
        return found

    @cached_property
    def _marks(self) -> dict[str, int]:
        lists = {marks.FILLER: self.fillers, marks.NEGATION: self.negations, marks.ENDING: self.endings}
        found: dict[str, int] = {}
        for mark, words in (
            *lists.items(),
            (marks.SUFFIX, self.suffixes),
            (marks.SURNAME, self.surnames),
            *_SIGNS.items(),
        ):
            found |= {word: found.get(word, 0) | mark for word in words}
        return found

    @cached_property
    def _character_marks(self) -> np.ndarray:
        characters = {ord(word): mark for word, mark in self._marks.items() if len(word) == 1}
        table = np.zeros(max(characters) + 2, np.int32)
        table[list(characters)] = list(characters.values())
        return table
