; A per-user installer, which needs no administrator. packing.py defines VERSION, BUNDLE, OUTPUT and KILOBYTES.
!define /ifndef TARGET x86-unicode
Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 64
RequestExecutionLevel user
ManifestDPIAware true

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\FatigueLife"
!define CLASS "FatigueLife.Project"

Name "FatigueLife"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\FatigueLife"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"
BrandingText "FatigueLife ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "FatigueLife"
VIAddVersionKey "FileDescription" "FatigueLife installer"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "ProductVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" "MIT licence"

!include MUI2.nsh
!define MUI_ICON "icon.ico"
!define MUI_UNICON "icon.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\FatigueLife.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only the program's own files go, so that anything a user keeps in its folder stays.
!macro RemoveProgram
    ClearErrors
    Delete "$INSTDIR\FatigueLife.exe"
    ${IfNot} ${Errors}
        Delete "$INSTDIR\fatiguelife-cli.exe"
    ${Else}
        SetErrors
    ${EndIf}
    ${If} ${Errors}
        MessageBox MB_ICONSTOP "FatigueLife is running. Close it, and try again." /SD IDOK
        Abort
    ${EndIf}
    RMDir /r "$INSTDIR\fatiguelife-runtime"
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${BUNDLE}\*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    SetOutPath "$DOCUMENTS" ; where the shortcut starts
    CreateShortcut "$SMPROGRAMS\FatigueLife.lnk" "$INSTDIR\FatigueLife.exe"

    WriteRegStr HKCU "Software\Classes\.flife" "" "${CLASS}"
    WriteRegStr HKCU "Software\Classes\${CLASS}" "" "FatigueLife project"
    WriteRegStr HKCU "Software\Classes\${CLASS}\DefaultIcon" "" "$INSTDIR\FatigueLife.exe,0"
    WriteRegStr HKCU "Software\Classes\${CLASS}\shell\open\command" "" '"$INSTDIR\FatigueLife.exe" "%1"'
    !insertmacro AnnounceFileTypes

    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "FatigueLife"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\FatigueLife.exe,0"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" ${KILOBYTES}
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\FatigueLife-licence.txt"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\FatigueLife.lnk"
    ReadRegStr $0 HKCU "Software\Classes\.flife" ""
    ${If} $0 == "${CLASS}"
        DeleteRegKey HKCU "Software\Classes\.flife"
    ${EndIf}
    DeleteRegKey HKCU "Software\Classes\${CLASS}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    !insertmacro AnnounceFileTypes
SectionEnd
