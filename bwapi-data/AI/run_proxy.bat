@echo off
rem A ladder starts this from any folder. The bot must run in StarCraft's, which is two levels up.
cd /d "%~dp0..\.."
bwapi-data\AI\skitter.exe play --once %*
