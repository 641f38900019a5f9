"""Words that say nothing about a text's subject. The lists are short: rarity and grammar do the rest."""

_CHINESE = """
的 地 得 了 着 过 吗 呢 吧 啊 呀 哦 嘛 啦 么 之 所 等 等等 们
我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们 自己 大家 本人 其 其中 其他 其它 该 此 各 每 某
这 那 哪 这个 那个 这些 那些 这样 那样 这种 这里 那里 这么 那么 什么 怎么 怎样 怎么样
怎么办 如何 为什么 为何 是否 能否 何时
是 有 在 为 无 没 没有 不 不是 就是 还是 要 会 能 可 可以 可能 能够 应 应该 需要 不能 使 让
和 与 及 以及 或 或者 并 并且 而 而且 但 但是 可是 然而 因 因为 所以 因此 从而 如果 虽然 即 则 且 同时 另外 此外 然后
对 对于 关于 把 被 给 从 向 于 以 由 由于 将 到 按 按照 根据 通过 为了 随着 针对 基于 经过 有关
也 都 就 还 又 再 才 很 太 更 最 较 已 已经 正在 一直 非常 比较 十分 只 只是 均
一个 一些 一种 一下 一定 个 些 来 去 时 目前 现在 进行 具有 请 请问 你好 您好 谢谢 本文
"""
_ENGLISH = """
a an the this that these those some any each every all both either neither no none other another such same own
i me my mine myself we us our ours you your yours he him his she her hers it its itself they them their theirs
themselves who whom whose which what when where why how whether there here something anything someone anyone
am is are was were be been being have has had having do does did doing done can cannot could may might must shall
should will would 's 're 've 'll 'd 'm isn't aren't wasn't weren't don't doesn't didn't can't couldn't won't
wouldn't shouldn't hasn't haven't hadn't
and or but nor so yet if then than because although though while as since unless until however therefore thus
of in on at to for from by with without within about above below over under between among into onto through
during before after against across along around behind beyond up down out off per via upon toward towards
not only also very too just more most less least much many few several again already still even ever never
always often now once one two three etc please thanks use uses used using said says get gets got
"""
STOPWORDS = frozenset((_CHINESE + _ENGLISH).split())
