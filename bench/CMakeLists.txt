add_executable(table_learner arff.cpp table_learner.cpp)
target_link_libraries(table_learner PRIVATE riddle_learner)

add_executable(mail_table mail_table.cpp)
target_link_libraries(mail_table PRIVATE riddle_learner)

add_executable(floor floor.cpp)
target_link_libraries(floor PRIVATE riddle_daemon)
