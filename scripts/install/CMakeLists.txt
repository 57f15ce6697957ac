include(GNUInstallDirs)
set(source ${PROJECT_SOURCE_DIR})

install(TARGETS riddle)
install(FILES ${source}/config/rules.schema.json ${source}/config/settings.schema.json
              ${source}/systemd/read-mail.conf ${source}/systemd/any-host.conf
              ${source}/systemd/loopback-only.conf
              ${source}/dovecot/junk.sieve ${source}/dovecot/mark.sieve
        DESTINATION ${CMAKE_INSTALL_DATADIR}/riddle)
install(PROGRAMS ${source}/dovecot/export-mail DESTINATION ${CMAKE_INSTALL_DATADIR}/riddle)
install(FILES riddle.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME riddle)
install(FILES ${source}/README.md TYPE DOC)
install(DIRECTORY ${source}/docs TYPE DOC)
install(FILES ${source}/systemd/riddle.sysusers DESTINATION lib/sysusers.d RENAME riddle.conf)
install(FILES ${source}/systemd/riddle.tmpfiles DESTINATION lib/tmpfiles.d RENAME riddle.conf)

# What depends on the prefix waits for the install, where --prefix can still change it.
configure_file(install.cmake.in install.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install.cmake)
