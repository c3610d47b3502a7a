# The figures that units 19 to 22 credit to R. It needs the packages boot, mice, psych and
# sandwich, and the course's Python on the path. Run: Rscript tests/beyond/figures.R

options(digits = 7, width = 120)
load_set <- function(name) {
  code <- sprintf("from helpers import datasets; print(datasets.load('%s').to_csv())", name)
  read.csv(text = system2("python", c("-c", shQuote(code)), stdout = TRUE))[-1]
}
show <- function(title, value) {
  cat("\n##", title, "\n")
  print(value)
}
exact <- glm.control(epsilon = 1e-14)

nhefs <- load_set("nhefs")
logit <- function(formula) glm(formula, binomial, nhefs, control = exact)
by_age <- logit(death ~ age)
three <- logit(death ~ age + smokeintensity + school)
four <- logit(death ~ age + qsmk + smokeintensity + school)
show("Lesson 19: age alone", coef(by_age))
show("Lesson 19: odds ratios", exp(cbind(coef(three), confint.default(three))))
show("Lesson 19: block", anova(by_age, three, test = "Chisq"))
show("Assignment 19: odds ratios", exp(cbind(coef(four), confint.default(four))))
show("Assignment 19: ten cigarettes", exp(10 * coef(four)["smokeintensity"]))
show("Assignment 19: block", anova(logit(death ~ age + school), four, test = "Chisq"))

mediate <- function(data, first, second, x, mediator) {
  paths <- function(d) c(coef(lm(first, d))[x], coef(lm(second, d))[c(mediator, x)])
  se <- c(sqrt(diag(vcov(lm(first, data))))[x], sqrt(diag(vcov(lm(second, data))))[mediator])
  p <- unname(paths(data))
  set.seed(1)
  draws <- boot::boot(data, function(d, i) prod(paths(d[i, ])[1:2]), R = 20000)$t
  c(a = p[1], b = p[2], direct = p[3], indirect = p[1] * p[2], total = p[3] + p[1] * p[2],
    sobel = p[1] * p[2] / sqrt(sum((p[2:1] * se)^2)), quantile(draws, c(0.025, 0.975)))
}
smokers <- na.omit(nhefs[c("qsmk", "wt82_71", "sbp", "age", "wt71")])
show("Lesson 20", mediate(
  smokers, wt82_71 ~ qsmk + age + wt71, sbp ~ qsmk + wt82_71 + age + wt71, "qsmk", "wt82_71"
))
attend <- load_set("attend")
show("Assignment 20", mediate(
  attend, atndrte ~ priGPA + ACT, termGPA ~ priGPA + atndrte + ACT, "priGPA", "atndrte"
))

r2 <- function(formula) summary(lm(formula, attend))$r.squared
full <- r2(final ~ priGPA + ACT + atndrte)
f2 <- (full - r2(final ~ priGPA + ACT)) / (1 - full)
power <- function(f2, n, k, m) pf(qf(0.95, m, n - k - 1), m, n - k - 1, f2 * n, lower.tail = FALSE)
fewest <- function(f2, k, m) Find(function(n) power(f2, n, k, m) >= 0.8, (k + 2):5000)
show("Lesson 21: power", c(power(0.0625, 100, 3, 1), fewest(0.0625, 3, 1)))
show("Assignment 21: power", c(f2, power(f2, 150, 3, 1), fewest(0.05 / 0.7, 6, 2)))
items <- load_set("questionnaire_simulated")
alpha <- function(prefix, reversed) {
  scale <- na.omit(items[startsWith(names(items), prefix)])
  scale[reversed] <- 6 - scale[reversed]
  psych::alpha(scale)$total$raw_alpha
}
show("Lesson and assignment 21: alpha", c(alpha("worry", "worry5"), alpha("lonely", "lonely3")))

airfare <- load_set("airfare")
fares <- lm(fare ~ dist + year, airfare)
show("Lesson 22: clusters", sqrt(diag(sandwich::vcovCL(fares, ~id, type = "HC1"))))
show("Lesson 22: weights", coef(lm(fare ~ dist + year, airfare, weights = passen)))
card <- load_set("card")[c("wage", "educ", "exper", "IQ")]
wages <- lm(wage ~ educ + exper + IQ, card)
show("Assignment 22: complete cases", c(nobs(wages), coef(wages)))
copies <- mice::mice(card, m = 400, maxit = 1, seed = 1, printFlag = FALSE)
show("Assignment 22: imputed", summary(mice::pool(with(copies, lm(wage ~ educ + exper + IQ)))))
pooled <- mice::pool.scalar(c(2.1, 3.4, 1.2, 2.9, 1.8), c(0.81, 0.95, 0.77, 1.02, 0.88))
show("Assignment 22: Rubin's rules", sqrt(pooled$t))
births <- lm(bwght ~ male + npvis + cigs + drink, load_set("bwght2"))
b <- coef(births)[c("cigs", "drink")]
show("Assignment 22: robust F", b %*% solve(sandwich::vcovHC(births)[names(b), names(b)], b) / 2)
