"""The column names that are found without options."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_SIMPLIFIED = str.maketrans(
    "說義釋舊內標題詳類別簽籤級編號單訴議問評論簡況見饋諮詢稱檔業務聞訊資來點終複復覆處辦預測註識據體節報線戶",
    "说义释旧内标题详类别签签级编号单诉议问评论简况见馈咨询称档业务闻讯资来点终复复复处办预测注识据体节报线户",
)
_REMARK = re.compile(r"(?<=.)(?:\(.*\)\s*|\.responses)$")  # 内容(必填), and Argilla's label.responses
_PUNCTUATION = re.compile(r"[\W_]+")
_NOT_THE_USERS_WORDS = re.compile(
    "答复|回复|处理|办理|预测|备注|reply|answer|response|predicted|suggested|confidence|keywords|remark|^notes?$|^label(text|desc)"
)
_BY_A_MACHINE = re.compile(
    r"预测|推荐|建议|模型|机器|智能|自动|\b(pred|prediction|predicted|suggestions?|suggested|model|auto|ai|llm|gpt)\b"
)
# Columns that repeat a few values and are still not what anyone sorts texts into.
_NOT_CLASSES = re.compile(
    "是否|时间|日期|年份|月份|状态|渠道|来源|方式|用户|作者|姓名|性别|年龄|街道|城市|[数区县人号]$|"
    r"\b(annotat[a-z]+|user|author|date|time|at|year|month|status|channel|source|split|fold|lang|language|city|district"
    r"|count|is|has|group|votes|likes|by)\b|(?<!label )(?<!class )\bid$"
)
_MEASURES = re.compile(
    r"时间|日期|年龄|[数量额价]$|\b(date|time|at|year|age|count|votes|likes|views|amount|price|score)\b"
)
_LEVEL = re.compile(
    r"\w*?([一二三四五1-5])级(?:分类|类别|类型|类目|标签|行业)(?:名称)?|\w{0,4}?([大中小细])类(?:名称)?|"
    r"(?:label|category|class)?(?:level|l)([1-5])|(?:sub)?category"
)
_LEVEL_ORDER = "一1大二2中三3小四4细五5"
ADDED = ("predicted", "keywords", "suggested", "group", "similarity")  # one is in every output but `suggest`'s
_MAX_NAME_CHARS = 60


def fold(name: str) -> str:
    """A name without its case, width, script, spacing or trailing remark."""
    plain = unicodedata.normalize("NFKC", name[:_MAX_NAME_CHARS]).casefold().translate(_SIMPLIFIED)
    return _PUNCTUATION.sub("", _REMARK.sub("", plain))


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", unicodedata.normalize("NFKC", name))]


def may_hold_text(name: str) -> bool:
    return not _NOT_THE_USERS_WORDS.search(fold(name))


def spaced(name: str) -> str:
    """For searching: `createdAt` as `created at`, and a Chinese name folded."""
    return " ".join(_words(name)) or fold(name)


def is_by_a_machine(name: str) -> bool:
    return bool(_BY_A_MACHINE.search(f"{spaced(name)} {fold(name)}"))


def may_hold_links(name: str) -> bool:
    return may_hold_text(name) and not _MEASURES.search(spaced(name))


def may_hold_classes(name: str) -> bool:
    return may_hold_text(name) and not _NOT_CLASSES.search(spaced(name))


def counts_rows(name: str) -> bool:
    """Whether a column only numbers the rows of its own file."""
    return fold(name) in ("", "序号", "行号", "no", "index", "row", "unnamed0")


def find_levels(header: Sequence[str]) -> list[int]:
    """The positions of columns such as 一级分类 and 二级分类, top first, if there are several and no two of a level."""
    found = []
    for position, name in enumerate(header):
        if (match := _LEVEL.fullmatch(fold(name))) and may_hold_text(name):
            mark = match[match.lastindex] if match.lastindex else "2" if match[0].startswith("sub") else "1"
            found.append((_LEVEL_ORDER.index(mark) // 3, position))
    return [position for _, position in sorted(found)] if 1 < len(found) == len(dict(found)) else []


@dataclass(frozen=True)
class Role:
    tiers: tuple[str, ...]  # space-separated names; an earlier tier wins
    endings: str = ""  # the last resort: 工单内容, complaint_text

    def find(self, header: Sequence[str]) -> list[int]:
        """The positions of the best names for this role. Several mean a tie."""
        names = [fold(name) for name in header]
        for tier in self.tiers:
            if found := [position for position, name in enumerate(names) if name in tier.split()]:
                return found
        if found := [position for position, name in enumerate(header) if self._ends_well(name)]:
            return found
        numbered = [name.rstrip("0123456789") for name in names]  # label1 and label2 are a tie, not two strangers
        return self.find(numbered) if numbered != names and self.endings else []

    def _ends_well(self, name: str) -> bool:
        folded = fold(name)
        if not may_hold_text(name):
            return False
        if not folded.isascii():
            return len(folded) <= 8 and folded.endswith(tuple(self.endings.split()))
        words = _words(name)
        return 1 < len(words) <= 3 and words[-1] in self.endings.split()


BODY = Role(
    (
        "text texts content contents body fulltext 文本 内容 正文 全文 内文 文本内容 详情 详细内容 留言详情 留言内容 "
        "投诉内容 诉求内容 反映内容 工单内容 来电内容 问题描述 公告内容 新闻内容 评论内容",
        "description abstract summary message sentence post tweet complaint narrative details question data "
        "描述 摘要 简介 留言 诉求 问题 句子 帖子 公司简介 内容简介 主营业务 经营范围",
        "comment comments feedback 评论 意见 反馈",
    ),
    "内容 详情 描述 正文 文本 摘要 简介 text content body description narrative abstract",
)
TEXT = Role(BODY.tiers[:1])  # names that can mean nothing else
TITLE = Role(("title headline 标题 题目 题名 篇名 书名 留言主题 留言标题", "subject 主题"), "标题 主题 title headline")
LABEL = Role(
    (
        "label labels",
        "category categories class classes 类别 标签 分类 类目 标注 "
        "一级分类 一级标签 一级类别 二级分类 二级标签 二级类别 三级分类 三级标签 三级类别 大类 小类",
        "tag tags topic type sentiment industry 类型 行业 所属行业 情感",
    ),
    "类别 分类 标签 类型 label labels category class",
)
VAGUE_LABEL = Role(LABEL.tiers[2:])  # names that other columns have too
LABEL_NAME = Role(("labeldesc labeldes labelname labeltext",))  # beside a column of codes
FILE = Role(("file filename path filepath 文件 文件名 文件名称 文件路径 档名 档案名称 文档名",))
# Not the names in `counts_rows`, whose numbers start again in every monthly export.
ID = Role(
    (
        "id",
        "编号 docid documentid textid postid messageid ticketid caseid complaintid uid uuid 留言编号 工单编号 工单号 "
        "单号 受理编号 投诉编号 诉求编号 事件编号 案件编号 文档编号 流水号",
        *FILE.tiers,
    )
)
CLASS_WORD = Role(("class classname categoryname labelname 类别名称 分类名称 标签名称 类名",))
CLASS_NAME = Role(("label", *CLASS_WORD.tiers, "name 名称"))
DESCRIPTION = Role(
    ("description descriptions definition 描述 说明 定义 释义 含义 解释 类别描述 类别说明 分类描述 分类说明",),
    "描述 说明 定义 description definition",
)
ALIASES = Role(("aliases alias 别名 旧名 旧称 曾用名 原名 原名称",))
SOURCE = Role(("source src from sourceid fromid citing 源 来源 起点 源节点 源编号 起点编号",))
TARGET = Role(("target dst to targetid toid destination cited 目标 终点 目标节点 目标编号 终点编号",))


def _names_of(*roles: Role) -> frozenset[str]:
    return frozenset(name for role in roles for tier in role.tiers for name in tier.split())


TABLE_NAMES = _names_of(BODY, TITLE, LABEL, ID)
VAGUE = _names_of(Role(BODY.tiers[1:] + LABEL.tiers[2:]))  # also usual as values: complaint, 意见
CLASS_LIST_NAMES = _names_of(CLASS_NAME, DESCRIPTION, ALIASES)
LINK_NAMES = _names_of(SOURCE, TARGET)
