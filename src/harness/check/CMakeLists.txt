vicinity_harness_library(check SOURCES
  answer_text.cpp cases.cpp finding.cpp judged_links.cpp runner.cpp stock.cpp target.cpp verdict.cpp world_run.cpp
  LINK vicinity_subjects vicinity_oracle vicinity_generate vicinity_casefile vicinity_draw vicinity_targets)
