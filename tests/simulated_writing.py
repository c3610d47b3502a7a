"""Essays and code for assignment 5 as independent simulated students might write them.

Every student picks from the same few model-written phrases, so honest work overlaps a great deal.
"""

import re

WRITE_UP = """{I|We} {ran|fitted|carried out|used|estimated} a {hierarchical|sequential|two-step|blockwise} {regression|model|analysis}
{with|entering|putting in} {college GPA|GPA|colgpa|grade point average} {first|in step one|at the start|as a control}.
{Adding|Including|Entering|Bringing in} the {three|3} {maths|math|mathematics} {measures|variables|predictors|indicators}
{as a block|together|in one step|afterwards} {raised|increased|improved|changed} the {fit|explained variance|R squared|model}, FIGURES.
{This means that|So|In other words|That is,|Therefore} {mathematical|maths|prior math} {background|preparation|training|ability}
{explains|accounts for|predicts|tells us about} {extra|additional|further|some more} {variance|variation|differences} in
{the course score|scores|performance|final results} {beyond GPA|over and above GPA|once GPA is known|among students with equal GPA}.
{Calculus|Having taken calculus|The calculus course|The calculus dummy} {adds something|matters|is significant|does not add much|is not significant}
{on its own|by itself|when added last|given the others}. {However|But|Still|Even so}, {the data are observational|students chose their courses|
this was no experiment|nobody was assigned at random}, {so|and thus|which means|hence} {we cannot claim a cause|no causal claim is possible|
a requirement might not help|I would not say that it causes better scores}."""
ORDER = """{My colleague|The other table|Their ANOVA|That output} {uses|reports|shows|is based on} {sequential|type I|type 1|ordered}
{sums of squares|tests|F values} {with calculus first|and calculus comes first|where calculus is entered first}, {so|and|which means}
{it gets|calculus receives|it is credited with|it takes} {the shared variance|all the overlap|what it shares with the rest|too much credit}.
{Mine|My test|My F|The one I ran} {adds it last|controls for the others|is the unique part|is type III}. {The department|They|We|One}
{should use|needs|ought to rely on|wants} {mine|the added-last test|the partial F|the second one} {because|since|as}
{the others are known|it asks what is added|order should not matter|that is the question}."""
SHORT = ["It depends on the order of entry.", "Because the predictors are correlated.", "I don't know.",
         "The first predictor gets all the shared variance, so use the added-last test."]  # fmt: skip
CODE = {
    "f_time_answer": 'SMALL = smf.ols("salary ~ cits", {profs|data=profs}).fit()\nBIG = smf.ols("salary ~ {cits + time|time + cits}", {profs|data=profs}).fit()\n'
    'f_time = {anova_lm(SMALL, BIG).loc[1, "F"]|anova_lm(SMALL, BIG)["F"][1]|BIG.compare_f_test(SMALL)[0]|BIG.tvalues["time"] ** 2}',
    "p_time_answer": 'p_time = {stats.f.sf(f_time, 1, 59)|1 - stats.f.cdf(f_time, 1, 59)|BIG.pvalues["time"]|stats.f.sf(f_time, 1, BIG.df_resid)}',
    "full_answer": 'full = smf.ols("score ~ colgpa + {actmth + calculus + mathscr|calculus + actmth + mathscr}", {students|data=students}).fit(){|\nfull.summary()|\nprint(full.params)}',
    "r2_gain_answer": 'BASE = smf.ols("score ~ colgpa", {students|data=students}).fit()\nr2_gain = {full.rsquared - BASE.rsquared|(BASE.ssr - full.ssr) / full.centered_tss}',
    "f_block_answer": 'f_block = {anova_lm(BASE, full).loc[1, "F"]|full.compare_f_test(BASE)[0]|(r2_gain / 3) / ((1 - full.rsquared) / 145)|anova_lm(BASE, full)["F"].iloc[1]}',
}
NAMES = [("m1", "m2", "m0"), ("model1", "model2", "model3"), ("small", "big", "base"), ("cits_only", "both", "reduced"),
         ("fit_a", "fit_b", "gpa_only"), ("one", "two", "first"), ("restricted", "larger", "step1"), ("a", "b", "c")]  # fmt: skip


def _pick(grammar, random):
    return re.sub(r"\{([^{}]*)\}", lambda found: random.choice(found[1].split("|")), grammar)


def essays(random, figures="ΔR² = .13, F(3, 145) = 9.87, p < .001"):
    order = random.choice(SHORT) if random.random() < 0.25 else _pick(ORDER, random)
    written = {
        "write_up": _pick(WRITE_UP, random).replace("FIGURES", figures),
        "order_of_entry": order,
    }
    return {name: " ".join(text.split()) for name, text in written.items()}


def code(random):
    names = dict(zip(("SMALL", "BIG", "BASE"), random.choice(NAMES), strict=True))
    return {
        cell: re.sub("SMALL|BIG|BASE", lambda n: names[n[0]], _pick(text, random))
        for cell, text in CODE.items()
    }


def disguised(text, random, share=0.05):
    """With other numbers, and a share of the words replaced."""
    words = (
        random.choice(["really", "the", "also"]) if random.random() < share else w
        for w in text.split()
    )
    return re.sub(r"\d", lambda _: random.choice("123456789"), " ".join(words))
