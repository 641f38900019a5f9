"""The column names that are found without options."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_SIMPLIFIED = str.maketrans(
    "內標題詳類別簽籤級編號單訴議問評論簡況見饋諮詢稱檔業務聞訊資來點終複復覆處辦預測註識據體節報線戶",
    "内标题详类别签签级编号单诉议问评论简况见馈咨询称档业务闻讯资来点终复复复处办预测注识据体节报线户",
)
_REMARK = re.compile(r"(?<=.)\(.*\)\s*$")  # 内容(必填)
_PUNCTUATION = re.compile(r"[\W_]+")
_NOT_THE_USERS_WORDS = re.compile("答复|回复|处理|办理|预测|reply|answer|response|predicted|confidence|keywords")
_MAX_NAME_CHARS = 60


def fold(name: str) -> str:
    """A name without its case, width, script, spacing or trailing remark."""
    plain = unicodedata.normalize("NFKC", name[:_MAX_NAME_CHARS]).casefold().translate(_SIMPLIFIED)
    return _PUNCTUATION.sub("", _REMARK.sub("", plain))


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
        return [position for position, name in enumerate(header) if self._ends_well(name)]

    def _ends_well(self, name: str) -> bool:
        folded = fold(name)
        if _NOT_THE_USERS_WORDS.search(folded):
            return False
        if not folded.isascii():
            return len(folded) <= 8 and folded.endswith(tuple(self.endings.split()))
        words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", unicodedata.normalize("NFKC", name))
        return 1 < len(words) <= 3 and words[-1].lower() in self.endings.split()


BODY = Role(
    (
        "text texts content contents body fulltext 文本 内容 正文 全文 内文 文本内容 详情 详细内容 留言详情 留言内容 "
        "投诉内容 诉求内容 反映内容 工单内容 来电内容 问题描述 公告内容 新闻内容 评论内容",
        "description abstract summary message sentence post tweet complaint narrative details question "
        "描述 摘要 简介 留言 诉求 问题 句子 帖子 公司简介 内容简介 主营业务 经营范围",
        "comment comments feedback 评论 意见 反馈",
    ),
    "内容 详情 描述 正文 文本 摘要 简介 text content body description narrative abstract",
)
TITLE = Role(("title headline 标题 题目 题名 篇名 书名 留言主题 留言标题", "subject 主题"), "标题 主题 title headline")
LABEL = Role(
    (
        "label labels",
        "category categories class classes 类别 标签 分类 类目 标注 "
        "一级分类 一级标签 一级类别 二级分类 二级标签 二级类别 三级分类 三级标签 三级类别",
        "tag tags topic type sentiment industry 类型 行业 所属行业 情感",
    ),
    "类别 分类 标签 类型 label labels category class",
)
FILE = Role(("file filename path filepath 文件 文件名 文件名称 文件路径 档名 档案名称 文档名",))
# Not 序号 or "No.": they count rows, and start again in every monthly export.
ID = Role(
    (
        "id",
        "编号 docid documentid textid postid messageid ticketid caseid complaintid uid uuid 留言编号 工单编号 工单号 "
        "单号 受理编号 投诉编号 诉求编号 事件编号 案件编号 文档编号 流水号",
        *FILE.tiers,
    )
)
SOURCE = Role(("source src from sourceid fromid citing 源 来源 起点 源节点 源编号 起点编号",))
TARGET = Role(("target dst to targetid toid destination cited 目标 终点 目标节点 目标编号 终点编号",))


def _names_of(*roles: Role) -> frozenset[str]:
    return frozenset(name for role in roles for tier in role.tiers for name in tier.split())


TABLE_NAMES = _names_of(BODY, TITLE, LABEL, ID)
VAGUE_NAMES = _names_of(Role(BODY.tiers[1:] + LABEL.tiers[2:]))  # also usual as values: complaint, 意见
LINK_NAMES = _names_of(SOURCE, TARGET)
