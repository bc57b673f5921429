vicinity_harness_library(audit SOURCES
  asking.cpp audit.cpp blocks.cpp border_flaws.cpp corridor.cpp cut_out.cpp examples.cpp flaws.cpp loose_end.cpp routes.cpp
  log.cpp log_line.cpp log_reader.cpp logged_answer.cpp logged_mesh.cpp shown_level.cpp spread.cpp
  LINK vicinity_check vicinity_report Threads::Threads ZLIB::ZLIB nlohmann_json::nlohmann_json)
